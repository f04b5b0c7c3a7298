#include "ipc/message.h"

#include <cstddef>

namespace sunbear::ipc {
namespace {

/// The FlatBuffers of a batch's header always have the same shape, up to its two lists. Each table
/// follows its vtable, which gives its own size, the table's, and then the place of each field.
struct Header {
  int32_t continuation = -1;
  int32_t size = 0;
  uint32_t root = 16;

  uint16_t message_slots[6] = {12, 24, 16, 18, 4, 8};
  int32_t message = 12;
  uint32_t header = 0;
  int64_t body_length = 0;
  int16_t version = 4;
  uint8_t header_type[6] = {};

  uint16_t dictionary_slots[8] = {10, 24, 8, 4, 16};
  int32_t dictionary = 16;
  uint32_t data = 0;
  int64_t id = 0;
  uint8_t is_delta[8] = {};

  uint16_t batch_slots[8] = {12, 24, 8, 4, 16, 20};
  int32_t batch = 16;
  uint32_t nodes = 0;
  int64_t length = 0;
  uint32_t buffers = 0;
  uint32_t compression = 0;

  uint16_t codec_slots[4] = {6, 8, 4};
  int32_t codec_table = 8;
  uint32_t codec = 0;
};

static_assert(std::has_unique_object_representations_v<Header>, "no padding");

constexpr uint8_t kDictionaryBatch = 2, kRecordBatch = 3;

/// A vector of 16-byte structs, after 4 bytes that align them.
void append_list(std::string& out, const std::vector<int64_t>& pairs) {
  const uint32_t count[] = {0, static_cast<uint32_t>(pairs.size() / 2)};
  out.append(reinterpret_cast<const char*>(count), sizeof count);
  if (!pairs.empty()) out.append(reinterpret_cast<const char*>(pairs.data()), 8 * pairs.size());
}

/// Its size, and then its compressed bytes; or -1 and its own, if those are no more.
Piece packed(const Piece& plain, Compression how) {
  const size_t size = plain.size, room = std::max(size, compressed_bound(how.codec, size));
  const Buffer out = Buffer::allocate(8 + room);
  const size_t used = compress(how.codec, {plain.bytes.as<std::byte>(), size},
                               {out.as<std::byte>() + 8, room}, how.level);
  *out.as<int64_t>() = used < size ? plain.size : -1;
  if (used >= size) std::memcpy(out.as<char>() + 8, plain.bytes.as<char>(), size);
  return {out, static_cast<int64_t>(8 + std::min(used, size))};
}

}  // namespace

void Message::append(Piece piece) {
  size_ += piece.size;
  if (piece.size > 0) pieces_.push_back(std::move(piece));
}

void Message::add_buffer(Piece bytes) {
  if (compression_.codec != Codec::None && bytes.size > 0) bytes = packed(bytes, compression_);
  buffers_.insert(buffers_.end(), {size_, bytes.size});
  append(std::move(bytes));
  if (size_ % 8 != 0) append({Buffer::filled(8, 0), 8 - size_ % 8});
}

void Message::add_bitmap(const Buffer& map, int64_t count) {
  if (!map) return add_buffer({});
  const auto word = [&](int64_t w) {
    return bits::word(map.as<uint8_t>(), w) & bits::lowest(count - 64 * w);
  };
  add_buffer({bits::from_words(count, word), 8 * bits::words(count)});
}

Pieces Message::finish(int64_t rows, std::optional<int64_t> dictionary, bool delta) && {
  const size_t nodes_at = sizeof(Header) + 4, buffers_at = nodes_at + 8 * nodes_.size() + 8;
  Header fixed;
  fixed.size = buffers_at + 4 + 8 * buffers_.size() - offsetof(Header, root);
  fixed.header = (dictionary ? offsetof(Header, dictionary) : offsetof(Header, batch)) -
                 offsetof(Header, header);
  fixed.header_type[0] = dictionary ? kDictionaryBatch : kRecordBatch;
  fixed.body_length = size_;
  fixed.data = offsetof(Header, batch) - offsetof(Header, data);
  fixed.id = dictionary.value_or(0);
  fixed.is_delta[0] = delta;
  fixed.nodes = nodes_at - offsetof(Header, nodes);
  fixed.length = rows;
  fixed.buffers = buffers_at - offsetof(Header, buffers);
  fixed.compression = offsetof(Header, codec_table) - offsetof(Header, compression);
  fixed.codec = compression_.codec == Codec::Zstd;
  if (compression_.codec == Codec::None) fixed.batch_slots[5] = 0;

  std::string header(reinterpret_cast<const char*>(&fixed), sizeof fixed);
  append_list(header, nodes_);
  append_list(header, buffers_);
  pieces_[0] = Piece::copy_of(header);
  return std::move(pieces_);
}

Block Message::after_schema(const Input& input, int64_t offset) {
  const auto within = [&](Extent bytes) {
    require(bytes.within(input.size()), "a whole message");
    return bytes;
  };
  const auto fill = [&](auto& value, int64_t at) {
    input.read(within({at, sizeof value}).first, sizeof value, reinterpret_cast<char*>(&value));
  };
  int32_t schema_size;
  fill(schema_size, offset + 4);
  const int64_t start = offset + 8 + schema_size;
  Header fixed;
  fill(fixed, start);
  require(fixed.length >= 0 && fixed.length <= kMaxPosition, "a length");
  const Extent nodes = within({start + int64_t{sizeof fixed} + 8, 16});
  const Extent body = within({start + 8 + fixed.size, fixed.body_length});
  const Extent buffers = within({nodes.end() + 8, body.first - nodes.end() - 8});
  return {fixed.length, 0, 0, Codec::None, nodes, buffers, {}, body};
}

}  // namespace sunbear::ipc
