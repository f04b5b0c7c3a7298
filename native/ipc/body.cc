#include "ipc/body.h"

namespace sunbear::ipc {
namespace {

/// Zstandard at its best makes 128 KiB of 4 bytes. LZ4 does less.
constexpr int64_t kBestRatio = 1 << 15;

template <class T>
std::vector<T> structs_at(const Input& input, Extent bytes) {
  std::vector<T> items(bytes.count / sizeof(T));
  input.read(bytes.first, items.size() * sizeof(T), reinterpret_cast<char*>(items.data()));
  return items;
}

}  // namespace

Extent Extent::times(int64_t size) const {
  int64_t end;
  require(!__builtin_mul_overflow(first + count, size, &end), "a buffer that holds every cell");
  return {first * size, count * size};
}

std::vector<Block> Block::list(const Spec& numbers, const Input& input) {
  constexpr size_t kNumbers = 12;
  constexpr Codec kCodecs[] = {Codec::None, Codec::Lz4Frame, Codec::Zstd};
  expect(numbers.list().size() % kNumbers == 0, "whole blocks");
  std::vector<Block> blocks;
  for (auto at = numbers.list().begin(); at != numbers.list().end(); at += kNumbers) {
    const auto extent = [&](int place) {
      const Extent bytes{at[place].count(), at[place + 1].count()};
      expect(bytes.within(input.size()), "a block within the file");
      return bytes;
    };
    expect(at[0].count() <= kMaxPosition && at[3].count() < std::ssize(kCodecs), "a block");
    blocks.push_back({at[0].count(), at[1].count(), at[2].count(), kCodecs[at[3].count()],
                      extent(4), extent(6), extent(8), extent(10)});
  }
  return blocks;
}

Body::Body(const Input& input, const Block& block)
    : input_(input),
      block_(block),
      nodes_(structs_at<Node>(input, block.nodes)),
      buffers_(structs_at<Extent>(input, block.buffers)),
      unpacked_(block.codec == Codec::None ? 0 : buffers_.size()) {
  int64_t total = 0;
  for (const Extent& buffer : buffers_) {
    require(buffer.within(block.body.count), "buffers that lie within their batch");
    require((total += buffer.count) <= block.body.count, "buffers that do not overlap");
  }
  for (const int64_t count : structs_at<int64_t>(input, block.variadics)) {
    require(count >= 0 && count <= std::ssize(buffers_), "the data buffers that views name");
    variadics_.push_back(variadics_.back() + count);
  }
}

const Body::Node& Body::node(int64_t index) const {
  require(index < std::ssize(nodes_), "an array for each field");
  const Node& node = nodes_[index];
  require(node.length >= 0 && node.length < int64_t{1} << 48, "a length");
  return node;
}

int64_t Body::variadic(int64_t views) const {
  require(views < std::ssize(variadics_), "a count of data buffers for each array of views");
  return variadics_[views];
}

const Extent& Body::extent(int64_t buffer) const {
  require(buffer < std::ssize(buffers_), "all the buffers of each field");
  return buffers_[buffer];
}

Buffer Body::fetch(Extent bytes) const {
  const Buffer buffer = Buffer::allocate(bytes.count);
  input_.read(block_.body.first + bytes.first, bytes.count, buffer.as<char>());
  return buffer;
}

const Body::Unpacked& Body::unpack(int64_t buffer) const {
  const Extent& stored = extent(buffer);
  Unpacked& plain = unpacked_[buffer];
  const std::lock_guard lock(plain.mutex);
  if (plain.bytes) return plain;
  // The size comes first. It is -1 for a buffer that was not worth compressing.
  require(stored.count == 0 || stored.count >= 8, "the size of a compressed buffer");
  const Buffer packed = fetch(stored);
  const int64_t size = stored.count == 0 ? 0 : *packed.as<int64_t>();
  require(size >= -1 && size / kBestRatio <= stored.count, "a size that a buffer can unpack to");
  const Buffer bytes = size < 0 ? packed.from(8) : Buffer::allocate(size);
  if (size > 0) {
    decompress(block_.codec, {packed.as<std::byte>() + 8, static_cast<size_t>(stored.count - 8)},
               {bytes.as<std::byte>(), static_cast<size_t>(size)});
  }
  plain.size = size < 0 ? stored.count - 8 : size;
  plain.bytes = bytes;
  return plain;
}

int64_t Body::size(int64_t buffer) const {
  return block_.codec == Codec::None ? extent(buffer).count : unpack(buffer).size;
}

Buffer Body::read(int64_t buffer, Extent bytes) const {
  require(bytes.within(size(buffer)), "a buffer that holds every cell");
  if (block_.codec != Codec::None) return unpack(buffer).bytes.from(bytes.first);
  return fetch({extent(buffer).first + bytes.first, bytes.count});
}

}  // namespace sunbear::ipc
