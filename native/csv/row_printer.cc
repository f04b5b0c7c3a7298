#include "csv/row_printer.h"

#include <algorithm>

#include "csv/tokenizer.h"
#include "text/parse_number.h"
#include "text/print_number.h"

namespace sunbear::csv {
namespace {

constexpr struct {
  std::string_view name;
  std::chars_format notation;
} kNotations[] = {{"e", std::chars_format::scientific},
                  {"f", std::chars_format::fixed},
                  {"g", std::chars_format::general}};

constexpr int kMostPrecision = 99;

/// For the largest double with no exponent, at the most precision, in quotes.
constexpr size_t kStyledRoom = 320 + kMostPrecision;

char only_byte(const Spec& spec) {
  expect(spec.text().size() == 1, "one character");
  return spec.text()[0];
}

}  // namespace

struct RowPrinter::Run {
  Array cells;
  int64_t width;
  /// No cell needs quotes.
  bool verbatim = false;
};

RowPrinter::RowPrinter(const Spec& sink, std::vector<int64_t> widths)
    : widths_(std::move(widths)),
      separator_(only_byte(sink["separator"])),
      decimal_(only_byte(sink["decimal"])),
      line_end_(sink["lineEnd"].text()),
      missing_(sink["missing"].text()) {
  expect(!line_end_.empty(), "a line end");
  for (const int64_t width : widths_) columns_ += width;
  for (const char c : sink["special"].text()) special_[static_cast<uint8_t>(c)] = true;
  if (const Spec& format = sink["floatFormat"]; !format.is_null()) {
    expect(format["precision"].count() <= kMostPrecision, "less precision");
    float_format_ = {format["notation"].choose(kNotations).notation,
                     static_cast<int>(format["precision"].count())};
  }
  styled_ = float_format_ || decimal_ != '.';
  number_room_ = std::max(styled_ ? kStyledRoom : text::kNumberRoom, missing_.size()) + 1;
}

bool RowPrinter::is_bare(const Batch& batch, int64_t row) const {
  for (size_t r = 0; r < widths_.size(); ++r) {
    const Array cells = counted(batch.columns[r].slice(row * widths_[r], widths_[r]));
    for (int64_t j = 0; j < cells.length; ++j) {
      const bool empty =
          cells.is_valid(j) ? cells.type == Type::Text && cells.text(j).empty() : missing_.empty();
      if (!empty) return false;
    }
  }
  return columns_ > 1;
}

std::string RowPrinter::bare_row() const {
  return std::string(std::max<int64_t>(columns_ - 1, 0), separator_) + line_end_;
}

bool RowPrinter::needs_quotes(std::string_view value) const {
  bool found = false;
  for (const char c : value) found |= special_[static_cast<uint8_t>(c)];
  return found;
}

char* RowPrinter::print_text(char* out, std::string_view value) const {
  // Alone on its line, a blank value would be skipped.
  if (!needs_quotes(value) && (columns_ > 1 || !text::trimmed(value).empty())) {
    return text::print(out, value);
  }
  *out++ = kQuote;
  for (const char c : value) {
    if (c == kQuote) *out++ = kQuote;
    *out++ = c;
  }
  *out++ = kQuote;
  return out;
}

template <class T>
char* RowPrinter::print_styled(char* out, T value) const {
  char digits[kStyledRoom];
  char* const end = float_format_ ? std::to_chars(digits, std::end(digits), double{value},
                                                  float_format_->notation, float_format_->precision)
                                        .ptr
                                  : text::print_float(digits, value);
  std::replace(digits, end, '.', decimal_);
  return print_text(out, {digits, end});
}

inline char* RowPrinter::print_cell(char* out, const Run& run, int64_t cell) const {
  const Array& cells = run.cells;
  if (!cells.is_valid(cell)) return text::print(out, missing_);
  switch (cells.type) {
    case Type::Int64: return text::print_number(out, cells.at<int64_t>(cell));
    case Type::Bool: return text::print_number(out, cells.bit(cell));
    case Type::Text: {
      const std::string_view value = cells.text(cell);
      if (!run.verbatim) return print_text(out, value);
      if (value.size() > 32) return text::print(out, value);
      // A copy of a fixed size is inlined, and both sides are padded.
      std::memcpy(out, value.data(), 32);
      return out + value.size();
    }
    case Type::Float64:
      if (!styled_) return text::print_float(out, cells.at<double>(cell));
      [[fallthrough]];
    default:
      return visit_number(cells.type, [&]<class T>(T) {
        if constexpr (std::is_floating_point_v<T>) {
          if (styled_) return print_styled(out, cells.at<T>(cell));
        }
        return text::print_number(out, cells.at<T>(cell));
      });
  }
}

Array RowPrinter::print(const Batch& batch) const {
  std::vector<Run> runs;
  size_t row_room = columns_ * number_room_ + line_end_.size();
  std::vector<size_t> long_text;
  for (size_t r = 0; r < widths_.size(); ++r) {
    Run& run = runs.emplace_back(counted(batch.columns[r]), widths_[r]);
    expect(run.cells.length == batch.rows * run.width, "runs of one length");
    if (run.cells.type != Type::Text) continue;
    const Array& values = run.cells.dictionary ? *run.cells.dictionary : run.cells;
    // A dictionary that many chunks share may be far larger than this one.
    int64_t longest = INT64_MAX;
    if (values.length <= run.cells.length) {
      const int64_t* offsets = values.data<int64_t>();
      const char* bytes = values.bytes.as<char>();
      run.verbatim =
          columns_ > 1 && !needs_quotes({bytes + offsets[0], bytes + offsets[values.length]});
      longest = 0;
      for (int64_t i = 0; i < values.length; ++i)
        longest = std::max(longest, offsets[i + 1] - offsets[i]);
    }
    if (longest <= 256)
      row_room += run.width * 2 * longest;
    else
      long_text.push_back(r);
  }

  TextBuilder lines(1, batch.rows * (8 * columns_ + 1) + row_room);
  for (int64_t row = 0; row < batch.rows; ++row) {
    size_t room = row_room;
    for (const size_t r : long_text) {
      const Run& run = runs[r];
      for (int64_t j = 0; j < run.width; ++j)
        room += 2 * run.cells.text(row * run.width + j).size();
    }
    char* const start = lines.reserve(room);
    char* out = start;
    for (const Run& run : runs) {
      for (int64_t cell = row * run.width, end = cell + run.width; cell < end; ++cell) {
        out = print_cell(out, run, cell);
        *out++ = separator_;
      }
    }
    out -= columns_ > 0;
    for (const char c : line_end_) *out++ = c;
    lines.advance(out - start);
  }
  lines.end_cell();
  return std::move(lines).finish();
}

}  // namespace sunbear::csv
