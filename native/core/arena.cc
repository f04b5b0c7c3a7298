#include "core/arena.h"

#include "core/pages.h"

namespace sunbear {
namespace {

constexpr int64_t kPage = pages::kSize;
constexpr int64_t kMostPages = 8;
/// What a buffer takes of its pages besides its bytes, at most.
constexpr int64_t kOverhead = 256;

}  // namespace

void Arena::adopt(Array& chunk, int64_t to_come) {
  if (chunk.type == Type::Bool) return;
  const int64_t expected = chunk.size_in_bytes() * (to_come + 1);
  if (chunk.type != Type::Text || chunk.dictionary) {
    return adopt(chunk.values, chunk.length * (chunk.dictionary ? 4 : size_of(chunk.type)),
                 expected);
  }
  adopt(chunk.bytes, chunk.data<int64_t>()[chunk.length], expected);
  adopt(chunk.values, (chunk.length + 1) * sizeof(int64_t), expected);
}

void Arena::adopt(Buffer& buffer, int64_t size, int64_t expected) {
  if (buffer.is_shared() || size > kPage / 2) return;
  const int64_t aligned = (size + 63) / 64 * 64;
  Buffer place;
  {
    const std::lock_guard lock(mutex_);
    if (!rest_ || room_ < aligned) {
      const int64_t count = std::min(expected / kPage, kMostPages);
      if (count < 2) return;
      rest_ = Buffer::allocate(count * kPage - kOverhead);
      room_ = count * kPage - kOverhead;
    }
    place = std::exchange(rest_, rest_.from(aligned));
    room_ -= aligned;
  }
  std::memcpy(place.as<char>(), buffer.as<char>(), size);
  buffer = std::move(place);
}

}  // namespace sunbear
