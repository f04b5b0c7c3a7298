#include "core/text_builder.h"

namespace sunbear {

TextBuilder::TextBuilder(int64_t length, int64_t expected_bytes)
    : length_(length),
      capacity_(expected_bytes),
      offsets_(Buffer::of<int64_t>(length + 1)),
      bytes_(Buffer::allocate(expected_bytes)) {
  offsets_.as<int64_t>()[0] = 0;
}

void TextBuilder::append_missing() {
  if (!validity_) validity_ = bits::filled(length_, true);
  bits::clear(validity_.as<uint8_t>(), cells_);
  end_cell();
}

Array TextBuilder::finish() && {
  expect(cells_ == length_, "as many cells as were announced");
  const bool wasteful = capacity_ > size_ + size_ / 4 + 64;
  Array array{.type = Type::Text,
              .length = length_,
              .values = std::move(offsets_),
              .bytes = wasteful ? Buffer::copy_of(bytes_.as<char>(), size_) : std::move(bytes_)};
  array.set_validity(std::move(validity_));
  return array;
}

void TextBuilder::grow(size_t count) {
  capacity_ = std::max<int64_t>({2 * capacity_, size_ + static_cast<int64_t>(count), 256});
  Buffer larger = Buffer::allocate(capacity_);
  std::memcpy(larger.as<char>(), bytes_.as<char>(), size_);
  bytes_ = std::move(larger);
}

}  // namespace sunbear
