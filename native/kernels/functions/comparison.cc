// A comparison with a missing value is false, so a result is never missing.
// `ne`, `gt` and `ge` are these three, negated or reversed.
#include <functional>

#include "kernels/functions/operands.h"
#include "kernels/gather.h"
#include "simd/masks.h"

namespace sunbear {
namespace {

/// UTF-8 bytes compare as their code points do.
template <class Compare>
Buffer compare_text(const Array& a, const Array& b, int64_t length) {
  const auto worth_decoding = [&](const Array& column, const Array& other) {
    return column.dictionary && other.length == 1 && column.dictionary->length < length;
  };
  if (worth_decoding(a, b) || worth_decoding(b, a)) {
    const Array& encoded = a.length == 1 ? b : a;
    const Array& entries = *encoded.dictionary;
    const Buffer verdicts = a.length == 1 ? compare_text<Compare>(a, entries, entries.length)
                                          : compare_text<Compare>(entries, b, entries.length);
    return take(Array::of_bits(verdicts, entries.length), positions_in(encoded)).values;
  }
  const int64_t a_step = a.length == length;
  const int64_t b_step = b.length == length;
  return bits::from_test(
      length, [&](int64_t i) { return Compare{}(a.text(i * a_step), b.text(i * b_step)); });
}

template <class Compare>
Array compare(Arguments in, const Spec&) {
  const int64_t length = broadcast_length(in);
  expect(in[0].type == in[1].type, "operands of one type");
  Buffer verdicts;
  if (in[0].type == Type::Text) {
    verdicts = compare_text<Compare>(in[0], in[1], length);
  } else {
    verdicts = visit_among<double, int64_t, int32_t, uint64_t, float>(in[0].type, [&]<class T>(T) {
      return visit_operands<T>(in[0], in[1], [&](auto a, auto b) {
        return simd::bitmap_of(length, [=](int64_t i) { return Compare{}(a[i], b[i]); });
      });
    });
  }
  if (const Buffer valid = is_float(in[0].type) ? Buffer() : both_operands_valid(in[0], in[1])) {
    for (int64_t w = 0; w < bits::words(length); ++w) {
      verdicts.as<uint64_t>()[w] &= bits::word(valid.as<uint8_t>(), w);
    }
  }
  return Array::of_bits(std::move(verdicts), length);
}

}  // namespace

std::span<const Function> comparison_functions() {
  using enum Function::Takes;
  static constexpr Function kFunctions[] = {
      {"eq", 2, Constants, compare<std::equal_to<>>},
      {"lt", 2, Constants, compare<std::less<>>},
      {"le", 2, Constants, compare<std::less_equal<>>},
  };
  return kFunctions;
}

}  // namespace sunbear
