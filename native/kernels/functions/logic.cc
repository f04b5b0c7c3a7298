// Booleans in three-valued logic, tests for missing cells, and choosing between columns.
#include <functional>

#include "core/text_builder.h"
#include "kernels/functions/function.h"
#include "simd/dispatch.h"

namespace sunbear {
namespace {

uint64_t word_of(const Array& flags, int64_t w) { return bits::word(flags.data<uint8_t>(), w); }

/// On booleans a missing operand does not matter if the other decides: `false and x` is false.
template <class Op>
Array bitwise(Arguments in, const Spec&) {
  const Array& a = in[0];
  const Array& b = in[1];
  expect(a.type == b.type, "operands of one type");
  if (a.type != Type::Bool) {
    expect(a.type == Type::Int64 || a.type == Type::UInt64, "booleans or wide integers");
    Array result = Array::allocate(a.type, a.length);
    std::transform(a.data<uint64_t>(), a.data<uint64_t>() + a.length, b.data<uint64_t>(),
                   result.data<uint64_t>(), Op{});
    result.set_validity(both_valid(a, b));
    return result;
  }
  Array result = Array::of_bits(
      bits::from_words(a.length, [&](int64_t w) { return Op{}(word_of(a, w), word_of(b, w)); }),
      a.length);
  if (!a.validity && !b.validity) return result;
  result.set_validity(bits::from_words(a.length, [&](int64_t w) {
    const auto decides = [w](const Array& x) {
      return x.valid_word(w) &
             ~(Op{}(word_of(x, w), uint64_t{0}) ^ Op{}(word_of(x, w), ~uint64_t{0}));
    };
    return (a.valid_word(w) & b.valid_word(w)) | decides(a) | decides(b);
  }));
  return result;
}

Array negation(Arguments in, const Spec&) {
  expect(in[0].type == Type::Bool, "booleans");
  Array result = in[0];
  result.values = bits::from_words(result.length, [&](int64_t w) { return ~word_of(in[0], w); });
  return result;
}

Array is_missing(Arguments in, const Spec&) {
  const Array cells = counted(in[0]);
  return Array::of_bits(
      bits::from_words(cells.length, [&](int64_t w) { return ~cells.valid_word(w); }),
      cells.length);
}

/// `yes` where a bit of `mask` is set, and `no` elsewhere.
Array choose(const Buffer& mask, const Array& yes, const Array& no) {
  expect(yes.type == no.type, "choices of one type");
  const int64_t length = yes.length;
  const uint8_t* flags = mask.as<uint8_t>();
  const int64_t chosen = bits::count_set(flags, length);
  if (chosen == length) return yes;
  if (chosen == 0) return no;

  const auto blend = [&](auto word) {
    return bits::from_words(length, [&](int64_t w) {
      return (bits::word(flags, w) & word(yes, w)) | (~bits::word(flags, w) & word(no, w));
    });
  };
  Array result;
  if (yes.type == Type::Bool) {
    result = Array::of_bits(blend(word_of), length);
  } else if (yes.type == Type::Text) {
    TextBuilder text(length);
    for (int64_t i = 0; i < length; ++i)
      text.append(bits::get(flags, i) ? yes.text(i) : no.text(i));
    result = std::move(text).finish();
  } else {
    result = Array::allocate(yes.type, length);
    visit_size(yes.type, [&]<class T>(T) {
      simd::vectorized([=, a = yes.data<T>(), b = no.data<T>(), out = result.data<T>()](auto) {
        for (int64_t first = 0; first < length; first += 64) {
          const uint64_t word = bits::word(flags, first / 64);
          const int64_t size = std::min<int64_t>(64, length - first);
#pragma GCC ivdep
          for (int64_t i = 0; i < size; ++i) {
            const T keep = -static_cast<T>(word >> i & 1);
            out[first + i] = (a[first + i] & keep) | (b[first + i] & ~keep);
          }
        }
      });
    });
  }
  if (!is_float(yes.type) && (yes.validity || no.validity))
    result.set_validity(blend(std::mem_fn(&Array::valid_word)));
  return result;
}

/// A missing condition counts as false.
Array if_else(Arguments in, const Spec&) {
  expect(in[0].type == Type::Bool, "a boolean condition");
  const auto holds = [&](int64_t w) { return word_of(in[0], w) & in[0].valid_word(w); };
  return choose(bits::from_words(in[0].length, holds), in[1], in[2]);
}

Array coalesce(Arguments in, const Spec&) {
  const Array first = counted(in[0]);
  return first.validity ? choose(first.validity, first, broadcast(in[1], first.length)) : first;
}

}  // namespace

std::span<const Function> logic_functions() {
  using enum Function::Takes;
  static constexpr Function kFunctions[] = {
      {"and", 2, Columns, bitwise<std::bit_and<>>},
      {"or", 2, Columns, bitwise<std::bit_or<>>},
      {"xor", 2, Columns, bitwise<std::bit_xor<>>},
      {"not", 1, Columns, negation},
      {"isna", 1, Columns, is_missing},
      {"ifElse", 3, Columns, if_else},
      {"coalesce", 2, Columns, coalesce},
  };
  return kFunctions;
}

}  // namespace sunbear
