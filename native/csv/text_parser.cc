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
    uint32_t size;
    int32_t code = kUnseen;
  };

  /// The value's slot; if it has none, one that `claim` may give it.
  Slot& find(std::string_view value) {
    const Slot key = slot_for(value);
    uint64_t hash = mix(key.words[0] ^ kSeed, key.words[1] ^ kOdd);
    if (value.size() > 16) [[unlikely]] {
      for (size_t at = 16; at < value.size(); at += 8) {
        hash = mix(hash ^ shortcut::load(value.data() + std::min(at, value.size() - 8)), kOdd);
      }
    }
    for (size_t at = hash * kOdd >> shift_;; at = (at + 1) & (slots_.size() - 1)) {
      Slot& slot = slots_[at];
      const bool alike = ((slot.words[0] ^ key.words[0]) | (slot.words[1] ^ key.words[1]) |
                          (slot.size ^ key.size)) == 0;
      if (alike && (key.size <= 16 || std::memcmp(slot.text, key.text, key.size) == 0)) return slot;
      if (slot.code == kUnseen) return slot;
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

  static uint64_t mix(uint64_t a, uint64_t b) {
    const auto product = static_cast<unsigned __int128>(a) * b;
    return static_cast<uint64_t>(product >> 64) ^ static_cast<uint64_t>(product);
  }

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
    for (const std::string_view value : cells) {
      Dictionary::Slot& slot = dictionary_.find(value);
      int32_t code = slot.code;
      if (code == Dictionary::kUnseen) [[unlikely]] {
        const bool missing = missing_.contains(value);
        if (!missing && !takes(value)) return false;
        any_missing_ |= missing;
        code = dictionary_.claim(slot, value, missing);
      }
      *out++ = code;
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
