#include <utility>

#include "csv/column_parser.h"
#include "csv/shortcuts.h"
#include "simd/masks.h"

namespace sunbear::csv {
namespace {

using shortcut::kLeft;

/// Writes a cell, or `kLeft`, for each value.
using Shortcut = void (*)(Cells cells, uint64_t* out);

/// The first 16 bytes of each value, side by side, where vector loads can reach them.
struct Heads {
  alignas(64) uint64_t first[kTileRows];
  alignas(64) uint64_t second[kTileRows];
  alignas(64) uint64_t sizes[kTileRows];
  int64_t count;
  bool any_long;

  explicit Heads(Cells cells) : count(cells.size()) {
    uint64_t beyond = 0;
    for (size_t i = 0; i < cells.size(); ++i) {
      const std::string_view value = cells[i];
      first[i] = shortcut::load(value.data());
      second[i] = shortcut::load(value.data() + 8);
      sizes[i] = value.size();
      beyond |= 8 - value.size();
    }
    any_long = beyond >> 63;
  }

  template <uint64_t (*Parse)(shortcut::Figures)>
  void parse(uint64_t* out) const {
    simd::generate(out, count,
                   [this](int64_t i) { return Parse({first[i], second[i], sizes[i]}); });
  }
};

void integers(Cells cells, uint64_t* out) {
  const Heads heads(cells);
  if (heads.any_long)
    heads.parse<shortcut::long_integer>(out);
  else
    heads.parse<shortcut::short_integer>(out);
}

template <char Point>
void decimals(Cells cells, uint64_t* out) {
  Heads(cells).parse<shortcut::decimal<Point>>(out);
}

template <bool Zoned>
void iso_times(Cells cells, uint64_t* out) {
  shortcut::IsoTime time;
  for (const std::string_view value : cells) *out++ = Zoned ? time.zoned(value) : time.naive(value);
}

void no_shortcut(Cells cells, uint64_t* out) { std::fill_n(out, cells.size(), kLeft); }

constexpr struct {
  std::string_view reading;
  Shortcut shortcut;
} kShortcuts[] = {
    {"int64", integers},
    {"int64 1,000.0", integers},
    {"int64 1.000,0", integers},
    {"float64", decimals<'.'>},
    {"float64 1,000.0", decimals<'.'>},
    {"float64 1.000,0", decimals<','>},
    {"ymd us", iso_times<false>},
    {"ymd us zoned", iso_times<true>},
};

Shortcut shortcut_for(const Reading& reading, const Missing& missing) {
  for (const auto& entry : kShortcuts) {
    // It would take a missing value that is spelled like `-999` for a number.
    if (entry.reading == reading.name && !missing.has_figures()) return entry.shortcut;
  }
  return no_shortcut;
}

class ValueParser final : public ColumnParser {
 public:
  ValueParser(const Reading& reading, const Missing& missing, int64_t rows)
      : reading_(reading),
        missing_(missing),
        shortcut_(shortcut_for(reading, missing)),
        array_(Array::allocate(reading.type == Type::Bool ? Type::UInt64 : reading.type, rows)) {}

  bool append(Cells cells) override {
    const int64_t first = std::exchange(row_, row_ + cells.size());
    uint64_t* out = array_.data<uint64_t>() + first;
    for (int64_t next = row_; next < std::min(row_ + kTileRows, array_.length); next += 8) {
      __builtin_prefetch(array_.data<uint64_t>() + next, 1);
    }
    shortcut_(cells, out);
    if (simd::all_of<uint64_t>(cells.size(), [=](int64_t i) { return out[i] != kLeft; }))
      return true;
    for (size_t i = 0; i < cells.size(); ++i) {
      if (out[i] != kLeft) continue;
      if (missing_.contains(cells[i])) {
        if (!validity_) validity_ = bits::filled(array_.length, true);
        bits::clear(validity_.as<uint8_t>(), first + i);
        out[i] = 0;
      } else if (const std::optional<uint64_t> cell = reading_.parse(cells[i])) {
        out[i] = *cell;
      } else {
        return false;
      }
    }
    return true;
  }

  Array finish() override {
    if (reading_.type == Type::Bool) {
      const auto is_true = [cells = array_.data<uint64_t>()](int64_t i) { return cells[i] != 0; };
      array_ = Array::of_bits(simd::bitmap_of(row_, is_true), row_);
    }
    array_.set_validity(std::move(validity_));
    return std::move(array_);
  }

 private:
  const Reading& reading_;
  const Missing& missing_;
  const Shortcut shortcut_;
  Array array_;
  Buffer validity_;
  int64_t row_ = 0;
};

}  // namespace

std::unique_ptr<ColumnParser> value_parser(const Reading& reading, const Missing& missing,
                                           int64_t rows) {
  return std::make_unique<ValueParser>(reading, missing, rows);
}

}  // namespace sunbear::csv
