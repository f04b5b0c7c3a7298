#include "parquet/read/leaf_reader.h"

#include "kernels/concat.h"
#include "kernels/gather.h"
#include "kernels/keys/groups.h"
#include "parquet/read/conversions.h"
#include "parquet/read/spread.h"
#include "simd/masks.h"

namespace sunbear::parquet::reader {
namespace {

/// Levels that are decoded at a time, where the number of rows does not say how many are needed.
constexpr int64_t kBatch = 1 << 14;
/// A few bytes can declare billions of missing items, and each takes memory.
constexpr size_t kMostShreds = 1 << 25;

Physical physical_of(const Spec& leaf) {
  const Physical physical{leaf["physical"].type(), leaf["size"].integer_or(0)};
  if (is_number(physical.type)) {
    expect(size_of(physical.type) >= 4, "a physical type");
    return {physical.type, size_of(physical.type)};
  }
  expect(physical.size >= 0 && physical.size <= (physical.type == Type::Text ? INT32_MAX : 0),
         "the size of a value");
  return physical;
}

uint32_t level_of(const Spec& level) {
  expect(level.count() < 255, "a level that fits a byte");
  return level.count();
}

/// Our dictionaries have no two entries equal, and making sure of that pays only if they are
/// repeated, or are long.
bool stays_encoded(const Array& entries, int64_t values) {
  constexpr size_t kLong = 256;
  if (entries.type != Type::Text) return false;
  for (int64_t i = 0; i < entries.length; ++i) {
    if (entries.text(i).size() > kLong) return true;
  }
  return 4 * entries.length <= values;
}

Hybrid open_levels(Bytes& body, Encoding encoding, uint32_t deepest, int64_t count) {
  if (deepest == 0) return {};
  const int width = std::bit_width(deepest);
  if (encoding == Encoding::BitPacked) return Hybrid::legacy(body, width, count);
  require(encoding == Encoding::Rle, "an encoding of levels");
  return {body.sized(), width};
}

}  // namespace

LeafReader::LeafReader(const Input& input, const Spec& leaf, const Spec& chunk,
                       const Context& context)
    : context_(context.serial()),
      physical_(physical_of(leaf)),
      steps_(leaf["steps"]),
      deepest_repetition_(level_of(leaf["repetition"])),
      deepest_definition_(level_of(leaf["definition"])),
      type_(leaf["type"].type()),
      pages_(input, chunk) {}

bool LeafReader::next_page() {
  page_ = {};
  values_ = {};
  while ((header_ = pages_.next())) {
    if (header_->kind == PageKind::Dictionary) read_dictionary();
    if (header_->is_data() && header_->values > 0) return true;
  }
  return false;
}

void LeafReader::open_page() {
  page_ = pages_.read();
  left_ = header_->values;
  if (header_->kind == PageKind::DataV2) {
    repetitions_ = Hybrid(page_.repetitions, std::bit_width(deepest_repetition_));
    definitions_ = Hybrid(page_.definitions, std::bit_width(deepest_definition_));
  } else {
    repetitions_ =
        open_levels(page_.body, header_->repetition_encoding, deepest_repetition_, left_);
    definitions_ =
        open_levels(page_.body, header_->definition_encoding, deepest_definition_, left_);
  }
}

bool LeafReader::fill() {
  if (left_ == 0 && next_page()) open_page();
  return left_ > 0;
}

void LeafReader::read_dictionary() {
  require(!dictionary_, "one dictionary in a column");
  require(header_->encoding == Encoding::Plain || header_->encoding == Encoding::PlainDictionary,
          "a dictionary of plain values");
  if (header_->values == 0) return void(dictionary_ = Array::missing(type_, 0));
  const Page page = pages_.read();
  const Array entries =
      converted(open_values(physical_, Encoding::Plain, page.body)(header_->values), steps_);
  dictionary_ = stays_encoded(entries, pages_.values()) ? dictionary_encoded(entries, context_)
                                                        : counted(entries);
}

Array LeafReader::read_values(int64_t count) {
  const bool has_codes = header_->has_codes();
  if (!values_) {
    require(!has_codes || dictionary_, "a dictionary before its codes");
    values_ = has_codes ? open_codes(*dictionary_, page_.body)
                        : open_values(physical_, header_->encoding, page_.body);
  }
  return has_codes ? values_(count) : converted(values_(count), steps_);
}

Buffer LeafReader::read_validity(int64_t count) {
  expect(deepest_repetition_ == 0 && deepest_definition_ <= 1, "a column by itself");
  if (deepest_definition_ == 0 || definitions_.skip_run(1, count)) return {};
  const Buffer levels = Buffer::of<uint32_t>(count);
  definitions_.read(levels.as<uint32_t>(), count);
  return simd::bitmap_of(count, [in = levels.as<uint32_t>()](int64_t i) { return in[i] != 0; });
}

Array LeafReader::joined(std::span<const Array> parts) const {
  return concat(type_, parts, context_);
}

Array LeafReader::cells(int64_t rows) {
  const Buffer validity = bits::filled(rows, false);
  std::vector<Array> parts;
  for (int64_t first = 0, count; first < rows; first += count) {
    require(fill(), "a value for each row");
    count = std::min(rows - first, left_);
    left_ -= count;
    const Buffer valid = read_validity(count);
    bits::merge_into(validity.as<uint64_t>(), first, valid.as<uint8_t>(), count);
    const int64_t present = valid ? bits::count_set(valid.as<uint8_t>(), count) : count;
    if (present > 0) parts.push_back(read_values(present));
  }
  return spread(joined(parts), validity, rows);
}

void LeafReader::skip_cells(int64_t rows) {
  while (rows > 0) {
    if (left_ == 0) {
      require(next_page(), "a value for each row");
      if (header_->values <= rows) {
        rows -= header_->values;
        continue;
      }
      open_page();
    }
    rows -= cells(std::min({rows, left_, kBatch})).length;
    context_.check_cancelled();
  }
}

int64_t LeafReader::read_repetitions(int64_t& rows, std::vector<uint8_t>& out) {
  if (deepest_repetition_ == 0) {
    const int64_t count = std::min(rows, left_);
    rows -= count;
    out.resize(out.size() + count);
    return count;
  }
  if (unread_.empty()) {
    const size_t count = std::min(left_, kBatch);
    ahead_ = Buffer::of<uint32_t>(count);
    repetitions_.read(ahead_.as<uint32_t>(), count);
    unread_ = {ahead_.as<uint32_t>(), count};
  }
  size_t count = 0;
  for (; count < unread_.size() && (unread_[count] != 0 || rows > 0); ++count)
    rows -= unread_[count] == 0;
  out.insert(out.end(), unread_.begin(), unread_.begin() + count);
  unread_ = unread_.subspan(count);
  return count;
}

Shreds LeafReader::shreds(int64_t rows) {
  Shreds shreds;
  std::vector<Array> parts;
  // A row of a list ends only where the next begins, which may be on another page.
  while ((rows > 0 || deepest_repetition_ > 0) && fill()) {
    const int64_t count = read_repetitions(rows, shreds.repetitions);
    if (count == 0) break;
    require(shreds.repetitions.size() <= kMostShreds, "at most 2^25 items in a few rows");
    left_ -= count;
    const Buffer buffer = Buffer::filled(count * sizeof(uint32_t), 0);
    const std::span levels(buffer.as<uint32_t>(), count);
    if (deepest_definition_ > 0) definitions_.read(levels.data(), count);
    shreds.definitions.insert(shreds.definitions.end(), levels.begin(), levels.end());
    const int64_t present = std::ranges::count(levels, deepest_definition_);
    if (present > 0) parts.push_back(read_values(present));
  }
  require(rows == 0, "a value for each row");
  shreds.values = joined(parts);
  return shreds;
}

Array LeafReader::entries(int64_t rows) {
  std::vector<Array> parts;
  while (next_page()) {
    require((rows -= header_->values) >= 0, "one value for each row");
    if (header_->has_codes()) continue;
    for (open_page(); left_ > 0; context_.check_cancelled()) {
      const Array values = cells(std::min(left_, kBatch));
      parts.push_back(take(values, positions_in(group_rows({&values, 1}, context_).firsts)));
    }
  }
  if (dictionary_) parts.insert(parts.begin(), *dictionary_);
  return joined(parts);
}

}  // namespace sunbear::parquet::reader
