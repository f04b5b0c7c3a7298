#include "kernels/keys/packer.h"

#include "kernels/functions/cast.h"
#include "simd/dispatch.h"

namespace sunbear {
namespace {

template <class T, class Word>
void add_digits(const Array& key, int64_t min, uint64_t values, Word stride, Word* out) {
  // The difference of two values of T cannot wrap into the bounds, so lanes stay narrow.
  using Lane = std::make_unsigned_t<T>;
  const T* cells = key.data<T>();
  const uint8_t* valid = key.valid_bits();
  const int64_t count = key.length;
  const Lane limit =
      static_cast<Lane>(std::min<uint64_t>(values, std::numeric_limits<Lane>::max()));
  const auto digit = [=](int64_t i) {
    return (static_cast<Word>(std::min<Lane>(Lane(cells[i]) - Lane(min), limit)) + 1) * stride;
  };
  simd::vectorized([=](auto) {
#pragma GCC ivdep
    for (int64_t i = 0; i < count; ++i) out[i] += digit(i);
  });
  if (valid) bits::for_each<false>(valid, count, [=](int64_t i) { out[i] -= digit(i); });
}

}  // namespace

std::optional<KeyPacker> KeyPacker::over(std::span<const Bounds> bounds) {
  KeyPacker packer;
  for (const Bounds range : bounds) {
    const uint64_t span = range.empty() ? 0 : static_cast<uint64_t>(range.max) - range.min;
    uint64_t radix;
    if (__builtin_add_overflow(span, 3, &radix)) return {};
    packer.digits_.push_back({range.empty() ? 0 : range.min, span + 1, packer.size_});
    if (__builtin_mul_overflow(packer.size_, radix, &packer.size_)) return {};
    packer.combinations_ *= span + 1;
  }
  return packer;
}

template <class Word>
void KeyPacker::pack(std::span<const Array> keys, int64_t first, int64_t count, Word* out) const {
  expect(keys.size() == digits_.size(), "as many keys as were bounded");
  std::fill_n(out, count, 0);
  for (size_t k = 0; k < keys.size(); ++k) {
    Array key = keys[k].slice(first, count);
    if (key.type != Type::Int32) key = cast(key, Type::Int64);
    const auto [min, values, stride] = digits_[k];
    if (key.type == Type::Int32)
      add_digits<int32_t, Word>(key, min, values, stride, out);
    else
      add_digits<int64_t, Word>(key, min, values, stride, out);
  }
}

template void KeyPacker::pack(std::span<const Array>, int64_t, int64_t, uint32_t*) const;
template void KeyPacker::pack(std::span<const Array>, int64_t, int64_t, uint64_t*) const;

Array KeyPacker::unpack(size_t key, Type type, std::span<const Position> words) const {
  const Digit digit = digits_[key];
  const uint32_t stride = digit.stride;
  const uint32_t radix = digit.values + 2;
  Array values = Array::of<int64_t>(words.size());
  values.set_validity(bits::from_test(words.size(), [&, out = values.data<int64_t>()](int64_t i) {
    const uint32_t place = words[i] / stride % radix;
    out[i] = static_cast<uint64_t>(digit.min) + place - 1;
    return place != 0;
  }));
  return cast(values, type);
}

}  // namespace sunbear
