#include "csv/column_parser.h"
#include "csv/shortcuts.h"

namespace sunbear::csv {
namespace {

template <class Shortcut>
class ValueParser final : public ColumnParser {
 public:
  ValueParser(const Reading& reading, const Missing& missing, int64_t rows)
      : reading_(reading),
        missing_(missing),
        array_(Array::allocate(reading.type == Type::Bool ? Type::UInt64 : reading.type, rows)) {}

  bool append(Cells cells) override {
    uint64_t* out = array_.data<uint64_t>() + row_;
    Shortcut shortcut;
    // What the shortcut leaves is dealt with afterwards, so that this loop makes no call.
    uint32_t left[kTileRows];
    size_t count = 0;
    for (size_t i = 0; i < cells.size(); ++i) {
      left[count] = i;
      count += !shortcut(cells[i], out[i]);
    }
    for (const uint32_t i : std::span(left, count)) {
      if (missing_.contains(cells[i])) {
        if (!validity_) validity_ = bits::filled(array_.length, true);
        bits::clear(validity_.as<uint8_t>(), row_ + i);
        out[i] = 0;
      } else if (const std::optional<uint64_t> cell = reading_.parse(cells[i])) {
        out[i] = *cell;
      } else {
        return false;
      }
    }
    row_ += cells.size();
    return true;
  }

  Array finish() override {
    if (reading_.type == Type::Bool) {
      const auto is_true = [cells = array_.data<uint64_t>()](int64_t i) { return cells[i] != 0; };
      array_ = Array::of_bits(bits::from_test(row_, is_true), row_);
    }
    array_.set_validity(std::move(validity_));
    return std::move(array_);
  }

 private:
  const Reading& reading_;
  const Missing& missing_;
  Array array_;
  Buffer validity_;
  int64_t row_ = 0;
};

template <class Shortcut>
std::unique_ptr<ColumnParser> make(const Reading& reading, const Missing& missing, int64_t rows) {
  return std::make_unique<ValueParser<Shortcut>>(reading, missing, rows);
}

constexpr struct {
  std::string_view reading;
  decltype(&value_parser) make;
} kShortcuts[] = {
    {"int64", make<shortcut::Integer>},           {"int64 1,000.0", make<shortcut::Integer>},
    {"int64 1.000,0", make<shortcut::Integer>},   {"float64", make<shortcut::Decimal>},
    {"float64 1,000.0", make<shortcut::Decimal>}, {"ymd us", make<shortcut::IsoTime>},
};

}  // namespace

std::unique_ptr<ColumnParser> value_parser(const Reading& reading, const Missing& missing,
                                           int64_t rows) {
  // A shortcut would take a missing value that is spelled like `-999` for a number.
  if (!missing.has_figures()) {
    for (const auto& entry : kShortcuts) {
      if (entry.reading == reading.name) return entry.make(reading, missing, rows);
    }
  }
  return make<shortcut::None>(reading, missing, rows);
}

}  // namespace sunbear::csv
