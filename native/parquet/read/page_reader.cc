#include "parquet/read/page_reader.h"

#include <array>

namespace sunbear::parquet::reader {
namespace {

constexpr int64_t kWindow = 8 << 10;
constexpr int64_t kLongestHeader = 16 << 20;

/// How many times its own size a page can expand to. Nothing is allocated for one that claims more.
int64_t best_ratio(Codec codec) {
  switch (codec) {
    case Codec::Snappy: return 22;
    case Codec::Gzip: return 1032;
    case Codec::Zstd: return 1 << 15;
    case Codec::Brotli: return 1 << 21;
    default: return 255;
  }
}

/// `table[k][b]` is the CRC-32 of the byte `b` and then `k` zeros.
constexpr auto kRemainders = [] {
  std::array<std::array<uint32_t, 256>, 16> table{};
  for (uint32_t byte = 0; byte < 256; ++byte) {
    uint32_t crc = byte;
    for (auto& row : table) {
      for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
      row[byte] = crc;
    }
  }
  return table;
}();

uint32_t checksum_of(Bytes bytes) {
  uint32_t crc = ~0u;
  while (bytes.size() >= 16) {
    const uint8_t* block = bytes.take(16).data();
    const uint32_t carried = std::exchange(crc, 0);
#pragma GCC unroll 16
    for (int i = 0; i < 16; ++i)
      crc ^= kRemainders[15 - i][block[i] ^ (i < 4 ? carried >> 8 * i & 0xff : 0)];
  }
  while (bytes.size() > 0) crc = crc >> 8 ^ kRemainders[0][(crc ^ bytes.byte()) & 0xff];
  return ~crc;
}

}  // namespace

PageReader::PageReader(const Input& input, const Spec& chunk) : input_(input) {
  const Spec::List& parts = chunk.list();
  expect(parts.size() == 4, "a column chunk");
  offset_ = parts[0].count();
  end_ = offset_ + parts[1].count();
  codec_ = codec_named(parts[2].text());
  values_ = parts[3].count();
  expect(end_ <= input.size(), "a column chunk within its file");
}

Bytes PageReader::peek(int64_t count) {
  if (!window_ || offset_ + count > window_end_) {
    window_start_ = offset_;
    window_end_ = std::min(end_, offset_ + std::max(count, kWindow));
    window_ = Buffer::allocate(window_end_ - offset_);
    input_.read(offset_, window_end_ - offset_, window_.as<char>());
  }
  return Bytes(window_.as<uint8_t>() + (offset_ - window_start_), window_end_ - offset_);
}

const PageHeader* PageReader::next() {
  offset_ += std::exchange(header_.stored_size, 0);
  if (offset_ == end_) return nullptr;
  // A header does not say how long it is, and its statistics may hold long text.
  for (int64_t count = 256;; count *= 16) {
    Bytes bytes = peek(std::min(count, end_ - offset_));
    try {
      header_ = read_page_header(bytes);
    } catch (const Error&) {
      if (window_end_ == end_ || count >= kLongestHeader) throw;
      continue;
    }
    offset_ = window_end_ - bytes.size();
    require(header_.stored_size <= end_ - offset_, "a page that ends within its column");
    return &header_;
  }
}

Page PageReader::read() {
  Page page;
  Bytes stored = peek(header_.stored_size).take(header_.stored_size);
  page.stored = header_.stored_size >= kWindow ? std::move(window_) : window_;
  require(!header_.checksum || checksum_of(stored) == *header_.checksum,
          "a page that matches its checksum");
  page.repetitions = stored.take(header_.repetition_size);
  page.definitions = stored.take(header_.definition_size);
  page.body = stored;
  if (codec_ == Codec::None || !header_.compressed || stored.size() == 0) return page;

  const int64_t size = header_.size - header_.repetition_size - header_.definition_size;
  require(size >= 0 && size <= std::ssize(stored) * best_ratio(codec_),
          "a page whose compressed bytes could hold its declared size");
  page.expanded = Buffer::allocate(size);
  decompress(codec_, std::as_bytes(std::span(stored.data(), stored.size())),
             {page.expanded.as<std::byte>(), static_cast<size_t>(size)});
  page.body = Bytes(page.expanded.as<uint8_t>(), size);
  if (header_.kind != PageKind::DataV2) page.stored = {};
  return page;
}

}  // namespace sunbear::parquet::reader
