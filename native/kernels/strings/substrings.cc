// Measuring, slicing, trimming and padding.
#include "kernels/functions/slice.h"
#include "kernels/strings/cells.h"
#include "kernels/strings/strings.h"
#include "kernels/strings/tables.h"
#include "text/code_points.h"

namespace sunbear::strings {
namespace {

using std::string_view;
using text::offset_of;

Array length(const Array& cells, const Spec&) {
  if (is_ascii(bytes_of(cells)))
    return measure_each(cells, [](string_view cell) -> int64_t { return cell.size(); });
  return measure_each(cells, [](string_view cell) { return text::count_code_points(cell); });
}

/// Python's `[start:stop]`. If that is empty, it is at `start`.
string_view between(string_view cell, int64_t start, int64_t stop) {
  const size_t from = offset_of(cell, start);
  return cell.substr(from, std::max(from, offset_of(cell, stop)) - from);
}

Array slice(const Array& cells, const Spec& call) {
  const Slice wanted(call);
  if (wanted.step == 1) {
    return pick_from_each(
        cells, [&](string_view cell) { return between(cell, wanted.start, wanted.stop); });
  }
  std::vector<size_t> starts;
  return rewrite_each(cells, bytes_of(cells).size(), [&](TextBuilder& out, string_view cell) {
    starts.assign({0});
    for (size_t at = 0; at < cell.size(); starts.push_back(at)) text::next_code_point(cell, at);
    wanted.for_each(starts.size() - 1, [&](int64_t i) {
      write_part(out, cell.substr(starts[i], starts[i + 1] - starts[i]));
    });
    return true;
  });
}

Array character_at(const Array& cells, const Spec& call) {
  const int64_t index = call["index"].integer();
  return pick_from_each(cells, [=](string_view cell) -> std::optional<string_view> {
    const string_view character = between(cell, index, index == -1 ? INT64_MAX : index + 1);
    if (character.empty()) return {};
    return character;
  });
}

/// Puts `by` in place of `[start:stop]`.
Array replace_slice(const Array& cells, const Spec& call) {
  const Slice wanted(call);
  const string_view by = call["by"].text();
  const int64_t expected = affordable(bytes_of(cells).size() + 1.0 * cells.length * by.size());
  return rewrite_each(cells, expected, [&](TextBuilder& out, string_view cell) {
    const string_view old = between(cell, wanted.start, wanted.stop);
    const size_t from = old.data() - cell.data();
    write_part(out, cell.substr(0, from));
    out.write(by);
    write_part(out, cell.substr(from + old.size()));
    return true;
  });
}

/// Drops any of `characters` from the `left` and the `right`.
Array trim(const Array& cells, const Spec& call) {
  const CodePointSet characters(call["characters"]);
  const bool left = call["left"].flag();
  const bool right = call["right"].flag();
  return pick_from_each(cells, [&](string_view cell) {
    while (left && !cell.empty()) {
      size_t at = 0;
      if (!characters.has(text::next_code_point(cell, at))) break;
      cell.remove_prefix(at);
    }
    while (right && !cell.empty()) {
      size_t at = cell.size();
      if (!characters.has(text::previous_code_point(cell, at))) break;
      cell = cell.substr(0, at);
    }
    return cell;
  });
}

Array remove_affix(const Array& cells, const Spec& call) {
  const string_view affix = call["text"].text();
  return pick_from_each(cells, [=, at_end = call["atEnd"].flag()](string_view cell) {
    if (at_end && cell.ends_with(affix)) cell.remove_suffix(affix.size());
    if (!at_end && cell.starts_with(affix)) cell.remove_prefix(affix.size());
    return cell;
  });
}

void write_copies(TextBuilder& out, string_view text, int64_t times) {
  const size_t size = text.size() * times;
  if (size == 0) return;
  char* at = out.reserve(size);
  std::memcpy(at, text.data(), text.size());
  for (size_t done = text.size(); done < size; done *= 2)
    std::memcpy(at + done, at, std::min(done, size - done));
  out.advance(size);
}

void check_cell_size(double bytes) {
  if (bytes > kMaxPosition) fail(Error::Kind::Memory, "the text would pass 2 GB in one cell");
}

/// Adds `fill` on the `left`, the `right` or both, up to `size` characters. If `afterSign`, a
/// leading sign stays in front.
Array pad(const Array& cells, const Spec& call) {
  const int64_t size = call["size"].count();
  const string_view fill = call["fill"].text();
  const bool left = call["left"].flag();
  const bool right = call["right"].flag();
  const bool after_sign = call["afterSign"].flag();
  check_cell_size(1.0 * size * fill.size());
  const double padded = 1.0 * (cells.length - cells.nulls) * size * fill.size();
  const int64_t expected = affordable(padded + bytes_of(cells).size());
  return rewrite_each(cells, expected, [&](TextBuilder& out, string_view cell) {
    const int64_t lacking = std::max<int64_t>(0, size - text::count_code_points(cell));
    // Python gives an odd character to the left if the width is odd too.
    const int64_t before = left && right ? lacking / 2 + (lacking & size & 1) : left * lacking;
    const size_t sign = after_sign && (cell.starts_with('-') || cell.starts_with('+'));
    write_part(out, cell.substr(0, sign));
    write_copies(out, fill, before);
    write_part(out, cell.substr(sign));
    write_copies(out, fill, lacking - before);
    return true;
  });
}

/// Each cell as many times as the second argument says.
Array repeat(Arguments in, const Spec&) {
  expect(in[0].type == Type::Text && in[1].type == Type::Int64, "text and counts");
  const Array& counts = in[1];
  const auto times = [&](int64_t i) {
    const bool present = in[0].is_valid(i) && counts.is_valid(i);
    const int64_t count = present ? std::max<int64_t>(0, counts.at<int64_t>(i)) : 0;
    check_cell_size(1.0 * count * in[0].text(i).size());
    return count;
  };
  double bytes = 0;
  for (int64_t i = 0; i < in[0].length; ++i) bytes += times(i) * in[0].text(i).size();
  TextBuilder out(in[0].length, affordable(bytes));
  for (int64_t i = 0; i < in[0].length; ++i) {
    write_copies(out, in[0].text(i), times(i));
    out.end_cell();
  }
  Array result = std::move(out).finish();
  result.set_validity(both_valid(in[0], counts));
  return result;
}

}  // namespace
}  // namespace sunbear::strings

std::span<const sunbear::Function> sunbear::substring_functions() {
  using namespace strings;
  using enum Function::Takes;
  static constexpr Function kFunctions[] = {
      {"textLength", 1, Columns, per_entry<length>},
      {"sliceText", 1, Columns, per_entry<slice>},
      {"characterAt", 1, Columns, per_entry<character_at>},
      {"replaceSlice", 1, Columns, per_entry<replace_slice>},
      {"trim", 1, Columns, per_entry<trim>},
      {"removeAffix", 1, Columns, per_entry<remove_affix>},
      {"pad", 1, Columns, per_entry<pad>},
      {"multiplyText", 2, Columns, repeat},
  };
  return kFunctions;
}
