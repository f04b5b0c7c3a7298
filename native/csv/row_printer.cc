#include "csv/row_printer.h"

#include <algorithm>

#include "core/parallel.h"
#include "csv/tokenizer.h"
#include "simd/masks.h"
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

/// Rows are printed a few at a time: first each column's fields, in a loop for its type, and then
/// the lines. This many fields stay in the nearest caches.
constexpr int64_t kTileFields = 4096;

using Fields = std::span<std::string_view>;

/// Gives each field `room` bytes of its own, so that none waits for the length of the one before.
template <class Print>
Buffer print_each(Fields fields, size_t room, Print print) {
  Buffer text = Buffer::allocate(fields.size() * room);
  char* out = text.as<char>();
  for (size_t i = 0; i < fields.size(); ++i, out += room) fields[i] = {out, print(out, i)};
  return text;
}

Buffer print_doubles(const double* cells, Fields fields) {
  using text::FewDecimals;
  const Buffer digits = Buffer::of<FewDecimals>(fields.size());
  auto* found = digits.as<FewDecimals>();
  simd::generate(found, fields.size(), [=](int64_t i) { return FewDecimals::of(cells[i]); });
  return print_each(fields, text::kNumberRoom, [=](char* out, size_t i) {
    return found[i].whole == FewDecimals::kOther ? text::print_float(out, cells[i])
                                                 : found[i].print(out, std::signbit(cells[i]));
  });
}

/// As `FORMULA` in lib/io/csv/write.ts.
bool is_formula(std::string_view value) {
  value.remove_prefix(std::min(value.find_first_not_of(' '), value.size()));
  constexpr std::string_view kStarts[] = {"=",  "+",  "-",  "@",  "\t", "\r",
                                          "\n", "＝", "＋", "－", "＠"};
  return std::ranges::any_of(kStarts,
                             [&](std::string_view start) { return value.starts_with(start); });
}

char only_byte(const Spec& spec) {
  expect(spec.text().size() == 1, "one character");
  return spec.text()[0];
}

}  // namespace

RowPrinter::RowPrinter(const Spec& sink, std::vector<int64_t> widths)
    : widths_(std::move(widths)),
      separator_(only_byte(sink["separator"])),
      decimal_(only_byte(sink["decimal"])),
      line_end_(sink["lineEnd"].text()) {
  const std::string& missing = sink["missing"].text();
  missing_bytes_ = Buffer::copy_of(missing.data(), missing.size());
  missing_ = {missing_bytes_.as<char>(), missing.size()};
  expect(!line_end_.empty(), "a line end");
  for (const int64_t width : widths_) columns_ += width;
  for (const Spec& flag : sink["guarded"].list()) guarded_.push_back(flag.flag());
  guarded_.resize(widths_.size());
  for (const char c : sink["special"].text()) special_[static_cast<uint8_t>(c)] = true;
  if (const Spec& format = sink["floatFormat"]; !format.is_null()) {
    expect(format["precision"].count() <= kMostPrecision, "less precision");
    float_format_ = {format["notation"].choose(kNotations).notation,
                     static_cast<int>(format["precision"].count())};
  }
  styled_ = float_format_ || decimal_ != '.';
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

bool RowPrinter::has_special(std::string_view text) const {
  bool found = false;
  for (const char c : text) found |= special_[static_cast<uint8_t>(c)];
  return found;
}

bool RowPrinter::needs_quotes(std::string_view value) const {
  // Alone on its line, a blank value would be skipped.
  return has_special(value) || (columns_ == 1 && text::trimmed(value).empty());
}

char* RowPrinter::print_text(char* out, std::string_view value) const {
  if (!needs_quotes(value)) return text::print(out, value);
  *out++ = kQuote;
  for (const char c : value) {
    if (c == kQuote) *out++ = kQuote;
    *out++ = c;
  }
  *out++ = kQuote;
  return out;
}

Buffer RowPrinter::print_texts(const Array& cells, int64_t first, Fields fields) const {
  size_t room = 0;
  for (size_t i = 0; i < fields.size(); ++i) {
    fields[i] = cells.text(first + i);
    room += 2 * fields[i].size() + 2;
  }
  // Most text needs no quotes at all, which one pass over its bytes shows.
  const Array& values = cells.dictionary ? *cells.dictionary : cells;
  const int64_t* offsets = values.data<int64_t>() + (cells.dictionary ? 0 : first);
  const int64_t size = offsets[cells.dictionary ? values.length : fields.size()] - offsets[0];
  if (columns_ > 1 && static_cast<size_t>(size) <= room &&
      !has_special({values.bytes.as<char>() + offsets[0], static_cast<size_t>(size)}))
    return {};

  Buffer text = Buffer::allocate(room);
  char* out = text.as<char>();
  for (std::string_view& field : fields) {
    if (!needs_quotes(field)) continue;
    field = {out, print_text(out, field)};
    out += field.size();
  }
  return text;
}

Buffer RowPrinter::print_guarded(const Array& cells, int64_t first, Fields fields) const {
  size_t room = 0;
  for (size_t i = 0; i < fields.size(); ++i) room += 2 * cells.text(first + i).size() + 3;
  Buffer text = Buffer::allocate(room);
  char* out = text.as<char>();
  for (size_t i = 0; i < fields.size(); ++i) {
    const std::string_view value = cells.text(first + i);
    fields[i] = {out, is_formula(value) ? print_text(out, std::string("'").append(value))
                                        : print_text(out, value)};
    out += fields[i].size();
  }
  return text;
}

template <class T>
Buffer RowPrinter::print_numbers(const Array& cells, int64_t first, Fields fields) const {
  if constexpr (std::is_floating_point_v<T>) {
    if (styled_) {
      return print_each(fields, kStyledRoom, [&](char* out, size_t i) {
        const T value = cells.at<T>(first + i);
        char digits[kStyledRoom];
        char* const end = float_format_
                              ? std::to_chars(digits, std::end(digits), double{value},
                                              float_format_->notation, float_format_->precision)
                                    .ptr
                              : text::print_float(digits, value);
        std::replace(digits, end, '.', decimal_);
        return print_text(out, {digits, end});
      });
    }
  }
  if constexpr (std::is_same_v<T, double>) {
    return print_doubles(cells.data<double>() + first, fields);
  } else {
    return print_each(fields, text::kNumberRoom, [&](char* out, size_t i) {
      return text::print_number(out, cells.at<T>(first + i));
    });
  }
}

Buffer RowPrinter::print_run(const Array& cells, int64_t first, Fields fields, bool guarded) const {
  const auto texts = guarded ? &RowPrinter::print_guarded : &RowPrinter::print_texts;
  const auto numbers = [&]<class T>(T) { return print_numbers<T>(cells, first, fields); };
  Buffer text = cells.type == Type::Text   ? (this->*texts)(cells, first, fields)
                : cells.type == Type::Bool ? numbers(bool{})
                                           : visit_number(cells.type, numbers);
  for (size_t i = 0; cells.validity && i < fields.size(); ++i) {
    if (!cells.is_valid(first + i)) fields[i] = missing_;
  }
  return text;
}

Array RowPrinter::print(const Batch& batch) const {
  std::vector<Array> runs;
  for (size_t r = 0; r < widths_.size(); ++r) {
    runs.push_back(counted(batch.columns[r]));
    expect(runs[r].length == batch.rows * widths_[r], "runs of one length");
  }
  const int64_t tile = std::min(batch.rows, divide_up(kTileFields, std::max<int64_t>(columns_, 1)));
  std::vector<std::string_view> fields(tile * columns_);
  std::vector<Buffer> texts(runs.size());
  // Where each column's field is in the first row of a tile, and how far on it is in the next.
  std::vector<std::pair<const std::string_view*, int64_t>> columns;
  for (const int64_t width : widths_) {
    const std::string_view* run = fields.data() + tile * columns.size();
    for (int64_t j = 0; j < width; ++j) columns.emplace_back(run + j, width);
  }

  TextBuilder lines(1, batch.rows * (7 * columns_ + 1));
  for (int64_t first = 0; first < batch.rows; first += tile) {
    const int64_t rows = std::min(tile, batch.rows - first);
    size_t room = rows * (columns_ + line_end_.size());
    std::string_view* next = fields.data();
    for (size_t r = 0; r < runs.size(); next += tile * widths_[r++]) {
      const Fields run(next, rows * widths_[r]);
      texts[r] = print_run(runs[r], first * widths_[r], run, guarded_[r]);
      for (const std::string_view field : run) room += field.size();
    }

    char* const start = lines.reserve(room);
    char* out = start;
    const char separator = separator_;
    for (int64_t row = 0; row < rows; ++row) {
      for (const auto& [top, stride] : columns) {
        const std::string_view field = top[row * stride];
        // A copy of a fixed size is inlined, and both sides are padded.
        if (field.size() <= 32) [[likely]]
          std::memcpy(out, field.data(), 32);
        else
          std::memcpy(out, field.data(), field.size());
        out += field.size();
        *out++ = separator;
      }
      out -= columns_ > 0;
      for (const char c : line_end_) *out++ = c;
    }
    lines.advance(out - start);
  }
  lines.end_cell();
  return std::move(lines).finish();
}

}  // namespace sunbear::csv
