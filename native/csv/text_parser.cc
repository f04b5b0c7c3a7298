#include <bit>
#include <utility>

#include "core/text_builder.h"
#include "csv/column_parser.h"
#include "csv/shortcuts.h"
#include "simd/masks.h"

namespace sunbear::csv {
namespace {

/// Numbers the distinct values among a morsel's cells, which stay where they are.
class Dictionary {
 public:
  static constexpr int32_t kUnseen = -2;
  static constexpr int32_t kMissing = -1;

  /// A value's size and first 16 bytes, which for most are the whole of it.
  struct Slot {
    uint64_t words[2];
    const char* text;
    uint32_t size = UINT32_MAX;
    int32_t code = kUnseen;

    uint64_t hash() const {
      const auto product = static_cast<unsigned __int128>(words[0] ^ kSeed) * (words[1] ^ kOdd);
      return (static_cast<uint64_t>(product >> 64) ^ static_cast<uint64_t>(product)) * kOdd;
    }

    bool starts_like(const Slot& other) const {
      return ((words[0] ^ other.words[0]) | (words[1] ^ other.words[1]) | (size ^ other.size)) == 0;
    }
  };

  /// Writes the codes of `cells`, up to the first that is new, long or not in its own slot; and
  /// gives their count. Most rows take only this loop, which keeps all that it needs in registers.
  size_t find_common(Cells cells, int32_t* out) const {
    const Slot* const slots = slots_.data();
    const int shift = shift_;
    size_t count = 0;
    for (; count < cells.size() && cells[count].size() <= 16; ++count) {
      const Slot key = slot_for(cells[count]);
      const Slot& slot = slots[key.hash() >> shift];
      if (!slot.starts_like(key)) break;
      out[count] = slot.code;
    }
    return count;
  }

  /// The value's slot; if it has none, one that `claim` may give it.
  Slot& find(std::string_view value) {
    const Slot key = slot_for(value);
    uint64_t hash = key.hash();
    for (size_t at = 16; at < value.size(); at += 8) {
      hash = (std::rotl(hash, 29) ^ shortcut::load(value.data() + std::min(at, value.size() - 8))) *
             kOdd;
    }
    for (size_t at = hash >> shift_;; at = (at + 1) & (slots_.size() - 1)) {
      Slot& slot = slots_[at];
      if (slot.code == kUnseen) return slot;
      if (slot.starts_like(key) &&
          (key.size <= 16 || std::memcmp(slot.text, key.text, key.size) == 0))
        return slot;
    }
  }

  /// Gives the value's code. Slots may move.
  int32_t claim(Slot& slot, std::string_view value, bool missing) {
    const int32_t code = missing ? kMissing : static_cast<int32_t>(values_.size());
    if (!missing) values_.push_back(value);
    slot = slot_for(value);
    slot.code = code;
    // Kept sparse: each collision is a mispredicted branch for every row with that value.
    if (++used_ * (slots_.size() < 4096 ? 16 : 2) > slots_.size()) grow();
    return code;
  }

  const std::vector<std::string_view>& values() const { return values_; }

 private:
  static constexpr uint64_t kOdd = 0x9e3779b97f4a7c15;
  static constexpr uint64_t kSeed = 0xa0761d6478bd642f;

  static Slot slot_for(std::string_view value) {
    static constexpr char kKept[] =
        "\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\0\0\0\0\0\0\0\0\0\0\0\0\0"
        "\0\0";
    const char* mask = kKept + 16 - std::min<size_t>(value.size(), 16);
    return {{shortcut::load(value.data()) & shortcut::load(mask),
             shortcut::load(value.data() + 8) & shortcut::load(mask + 8)},
            value.data(),
            static_cast<uint32_t>(value.size())};
  }

  void grow() {
    const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(4 * slots_.size()));
    shift_ -= 2;
    for (const Slot& slot : old) {
      if (slot.code != kUnseen) find({slot.text, slot.size}) = slot;
    }
  }

  std::vector<Slot> slots_ = std::vector<Slot>(64);
  int shift_ = 64 - 6;
  size_t used_ = 0;
  std::vector<std::string_view> values_;
};

class TextParser final : public ColumnParser {
 public:
  TextParser(const Reading& reading, const Missing& missing, int64_t rows)
      : reading_(reading),
        missing_(missing),
        takes_all_(reading.name == "text"),
        rows_(rows),
        codes_(Buffer::of<int32_t>(rows)) {}

  bool append(Cells cells) override {
    const bool taken = plain_ ? copy(cells) : encode(cells);
    row_ += cells.size();
    if (taken && !plain_ && is_too_varied()) abandon_dictionary();
    return taken;
  }

  Array finish() override {
    if (plain_) return std::move(*plain_).finish();
    const std::vector<std::string_view>& values = dictionary_.values();
    if (values.empty()) return Array::missing(Type::Text, rows_);
    TextBuilder entries(values.size());
    for (const std::string_view value : values) entries.append(value);
    Array array{.type = Type::Text,
                .length = rows_,
                .values = std::move(codes_),
                .dictionary = std::make_shared<const Array>(std::move(entries).finish())};
    if (any_missing_) {
      int32_t* codes = array.data<int32_t>();
      array.set_validity(simd::bitmap_of(rows_, [=](int64_t i) { return codes[i] >= 0; }));
      for (int64_t i = 0; i < rows_; ++i) codes[i] = std::max(codes[i], 0);
    }
    return array;
  }

 private:
  bool takes(std::string_view value) const { return takes_all_ || reading_.parse(value); }

  bool encode(Cells cells) {
    int32_t* out = codes_.as<int32_t>() + row_;
    for (size_t i = 0; (i += dictionary_.find_common(cells.subspan(i), out + i)) < cells.size();
         ++i) {
      Dictionary::Slot& slot = dictionary_.find(cells[i]);
      out[i] = slot.code;
      if (slot.code != Dictionary::kUnseen) continue;
      const bool missing = missing_.contains(cells[i]);
      if (!missing && !takes(cells[i])) return false;
      any_missing_ |= missing;
      out[i] = dictionary_.claim(slot, cells[i], missing);
    }
    return true;
  }

  bool copy(Cells cells) {
    for (const std::string_view value : cells) {
      if (missing_.contains(value)) {
        plain_->append_missing();
        continue;
      }
      if (!takes(value)) return false;
      // A copy of a fixed size is inlined, and both sides are padded.
      char* out = plain_->reserve(value.size());
      if (value.size() <= 32)
        std::memcpy(out, value.data(), 32);
      else
        std::memcpy(out, value.data(), value.size());
      plain_->advance(value.size());
      plain_->end_cell();
    }
    return true;
  }

  /// A quarter of the rows are distinct; or the first rows have so few repeats that they will be.
  bool is_too_varied() const {
    const int64_t distinct = dictionary_.values().size();
    return 4 * distinct > rows_ || 64 * (row_ - distinct) < row_;
  }

  void abandon_dictionary() {
    const std::span codes(codes_.as<int32_t>(), row_);
    const std::vector<std::string_view>& values = dictionary_.values();
    int64_t bytes = 0;
    for (const int32_t code : codes) bytes += code < 0 ? 0 : values[code].size();
    plain_.emplace(rows_, bytes * rows_ / row_ * 9 / 8);
    for (const int32_t code : codes) {
      if (code < 0)
        plain_->append_missing();
      else
        plain_->append(values[code]);
    }
  }

  const Reading& reading_;
  const Missing& missing_;
  const bool takes_all_;
  const int64_t rows_;
  int64_t row_ = 0;
  Dictionary dictionary_;
  Buffer codes_;
  bool any_missing_ = false;
  std::optional<TextBuilder> plain_;
};

}  // namespace

std::unique_ptr<ColumnParser> text_parser(const Reading& reading, const Missing& missing,
                                          int64_t rows) {
  return std::make_unique<TextParser>(reading, missing, rows);
}

}  // namespace sunbear::csv
