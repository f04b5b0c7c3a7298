#include "parquet/write/chunk.h"

#include "parquet/write/dictionary.h"
#include "parquet/write/hybrid.h"

namespace sunbear::parquet::write {
namespace {

/// A page is built and compressed within a core's cache.
constexpr int64_t kPageBytes = 3 << 17;
constexpr int64_t kPageSlots = 1 << 16;

// The format's own numbers.
enum PageKind { kDataPage = 0, kDictionaryPage = 2 };
enum Encoding { kPlain = 0, kHybrid = 3, kDictionaryCodes = 8 };

/// A `PageHeader` in Thrift's compact protocol, where a field is led by the step from the id
/// before.
uint8_t* put_header(uint8_t* out, PageKind kind, int64_t size, int64_t compressed, int64_t slots,
                    Encoding encoding) {
  constexpr uint8_t kInt32 = 5, kStruct = 12, kStop = 0;
  const auto put_next = [&out](std::initializer_list<int64_t> values) {
    for (const int64_t value : values) {
      *out++ = 1 << 4 | kInt32;
      out = put_varint(out, value << 1);
    }
  };
  put_next({kind, size, compressed});
  *out++ = (kind == kDataPage ? 2 : 4) << 4 | kStruct;
  put_next({slots, encoding});
  if (kind == kDataPage) put_next({kHybrid, kHybrid});
  return std::fill_n(out, 2, kStop);
}

/// Levels follow their size in bytes.
template <class Put>
uint8_t* put_sized(uint8_t* out, Put put) {
  uint8_t* const end = put(out + 4);
  const auto size = static_cast<uint32_t>(end - (out + 4));
  std::memcpy(out, &size, sizeof size);
  return end;
}

/// Pages come in every size, and each size that is in use would keep a slab of its own.
Buffer room_for(size_t bytes) {
  return Buffer::allocate(bytes < (2 << 20) ? std::bit_ceil(bytes) : bytes);
}

Piece up_to(const Buffer& buffer, const uint8_t* end) {
  return {buffer, end - buffer.as<uint8_t>()};
}

/// The slots of one page.
struct Span {
  int64_t first = 0;
  int64_t count = 0;
  int64_t first_value = 0;
  int64_t values = 0;
};

class ChunkEncoder {
 public:
  ChunkEncoder(const Leaf& leaf, Cells cells, Compression compression)
      : leaf_(leaf),
        cells_(std::move(cells)),
        compression_(compression),
        dictionary_(dictionary_of(leaf, cells_)),
        chunk_{.slots = cells_.slots, .nulls = cells_.slots - cells_.present} {}

  Chunk encode(const Context& context) && {
    chunk_.extremes = dictionary_ ? extremes_of(leaf_, {&dictionary_->used, 1})
                                  : extremes_of(leaf_, cells_.values);
    if (dictionary_) add_dictionary_page();
    const int64_t bytes = dictionary_ ? 0 : plain_bound(cells_.values);
    const int64_t slots =
        std::clamp<int64_t>(cells_.slots * kPageBytes / (bytes + 1), 1, kPageSlots);
    Span page;
    do {
      context.check_cancelled();
      page = page_after(page, slots);
      add_data_page(page);
    } while (page.first + page.count < cells_.slots);
    chunk_.pages = joined_parts();
    return std::move(chunk_);
  }

 private:
  /// It has at least `slots`, if there are so many, and ends with a row.
  Span page_after(const Span& last, int64_t slots) const {
    const int64_t first = last.first + last.count;
    int64_t end = std::min(cells_.slots, first + slots), values = end - first;
    if (const uint8_t* levels = cells_.definitions.as<uint8_t>()) {
      while (end < cells_.slots && cells_.repetitions.as<uint8_t>()[end] != 0) ++end;
      values = std::count(levels + first, levels + end, leaf_.most_definition);
    } else if (cells_.validity) {
      values = bits::count_set(bits::slice(cells_.validity, first, values).as<uint8_t>(), values);
    }
    return {first, end - first, last.first_value + last.values, values};
  }

  std::vector<Array> take_values(int64_t count) {
    std::vector<Array> taken;
    while (count > 0) {
      const Array& piece = cells_.values[piece_];
      const int64_t part = std::min(count, piece.length - taken_);
      taken.push_back(piece.slice(taken_, part));
      count -= part;
      taken_ = taken_ + part < piece.length ? taken_ + part : 0;
      piece_ += taken_ == 0;
    }
    return taken;
  }

  uint8_t* put_levels(uint8_t* out, const Buffer& levels, int most, const Span& page) const {
    const std::span<const uint8_t> own(levels.as<uint8_t>() + page.first, page.count);
    const int width = std::bit_width<unsigned>(most);
    return put_sized(out, [&](uint8_t* at) { return put_hybrid(at, own, width); });
  }

  /// A bitmap is already a packed run of levels.
  uint8_t* put_validity(uint8_t* out, const Span& page) const {
    if (page.count == 0) return out;
    if (page.values == 0 || page.values == page.count)
      return put_repeated(out, page.values > 0, page.count, 1);
    const Buffer own = bits::slice(cells_.validity, page.first, page.count);
    out = std::copy_n(own.as<uint8_t>(), (page.count + 7) / 8, put_packed_header(out, page.count));
    if (page.count % 8 != 0) out[-1] &= bits::lowest(page.count % 8);
    return out;
  }

  uint8_t* put_codes(uint8_t* out, const Span& page) const {
    const int width =
        std::bit_width<uint64_t>(std::max<int64_t>(1, dictionary_->entries.length - 1));
    *out++ = width;
    const uint32_t* codes = dictionary_->codes.as<uint32_t>() + page.first_value;
    return put_hybrid(out, std::span(codes, page.values), width);
  }

  void add_data_page(const Span& page) {
    const std::vector<Array> values = take_values(dictionary_ ? 0 : page.values);
    const Buffer body =
        room_for(2 * hybrid_bound(page.count, 8) +
                 (dictionary_ ? hybrid_bound(page.values, 32) : plain_bound(values)));
    uint8_t* out = body.as<uint8_t>();
    if (leaf_.most_repetition > 0)
      out = put_levels(out, cells_.repetitions, leaf_.most_repetition, page);
    out = cells_.definitions ? put_levels(out, cells_.definitions, leaf_.most_definition, page)
                             : put_sized(out, [&](uint8_t* at) { return put_validity(at, page); });
    out = dictionary_ ? put_codes(out, page) : put_plain(out, leaf_, values);
    add_page(kDataPage, up_to(body, out), page.count, dictionary_ ? kDictionaryCodes : kPlain);
  }

  void add_dictionary_page() {
    const std::span<const Array> entries(&dictionary_->entries, 1);
    const Buffer body = room_for(plain_bound(entries));
    uint8_t* const end = put_plain(body.as<uint8_t>(), leaf_, entries);
    add_page(kDictionaryPage, up_to(body, end), entries[0].length, kPlain);
    chunk_.dictionary_bytes = bytes_;
  }

  void add_page(PageKind kind, Piece body, int64_t slots, Encoding encoding) {
    const size_t room = compressed_bound(compression_.codec, body.size);
    if (std::max<int64_t>(room, slots) > INT32_MAX)
      fail(Error::Kind::Value, "a cell of " + leaf_.name + " is too large for a Parquet page");
    Piece stored = body;
    if (compression_.codec != Codec::None) {
      stored.bytes = room_for(room);
      stored.size = compress(compression_.codec, std::as_bytes(std::span(body.view())),
                             {stored.bytes.as<std::byte>(), room}, compression_.level);
    }
    constexpr size_t kLongestHeader = 48;
    const Buffer start = room_for(kLongestHeader);
    const Piece header = up_to(
        start, put_header(start.as<uint8_t>(), kind, body.size, stored.size, slots, encoding));
    parts_.insert(parts_.end(), {header, stored});
    bytes_ += header.size + stored.size;
    chunk_.uncompressed_bytes += header.size + body.size;
  }

  /// One piece is one call to the system.
  Piece joined_parts() const {
    const Buffer all = room_for(bytes_);
    char* out = all.as<char>();
    for (const Piece& part : parts_) out = std::ranges::copy(part.view(), out).out;
    return {all, bytes_};
  }

  const Leaf& leaf_;
  const Cells cells_;
  const Compression compression_;
  const std::optional<Dictionary> dictionary_;
  Chunk chunk_;
  Pieces parts_;
  int64_t bytes_ = 0;
  /// The next plain value: an array, and how much of it has been taken.
  size_t piece_ = 0;
  int64_t taken_ = 0;
};

Spec hexadecimal(std::string_view bytes) {
  std::string text;
  for (const uint8_t byte : bytes) {
    for (const int digit : {byte >> 4, byte & 15}) text += "0123456789abcdef"[digit];
  }
  return Spec(text);
}

}  // namespace

Spec Chunk::report() const {
  const auto number = [](int64_t count) { return Spec(static_cast<double>(count)); };
  return Spec(Spec::Record{{"slots", number(slots)},
                           {"nulls", number(nulls)},
                           {"bytes", number(pages.size)},
                           {"uncompressedBytes", number(uncompressed_bytes)},
                           {"dictionaryBytes", number(dictionary_bytes)},
                           {"min", extremes ? hexadecimal(extremes->min) : Spec()},
                           {"max", extremes ? hexadecimal(extremes->max) : Spec()}});
}

Chunk encode_chunk(const Leaf& leaf, std::span<const Array> pieces, Compression compression,
                   const Context& context) {
  return ChunkEncoder(leaf, cells_of(leaf, pieces), compression).encode(context);
}

}  // namespace sunbear::parquet::write
