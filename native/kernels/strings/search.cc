// Finding and replacing literal text.
#include <algorithm>

#include "kernels/strings/cells.h"
#include "kernels/strings/marks.h"
#include "kernels/strings/strings.h"
#include "text/code_points.h"

namespace sunbear::strings {
namespace {

using std::string_view;

const char* end_of(string_view text) { return text.data() + text.size(); }

Array contains(const Array& cells, const Spec& call) {
  const string_view bytes = bytes_of(cells);
  const Finder finder(bytes, call["text"].text());
  Array found = Array::of_bits(bits::filled(cells.length, false), cells.length);
  const int64_t* ends = cells.data<int64_t>() + 1;
  const char* const origin = cells.bytes.as<char>();
  // From one occurrence to the next, so that a cell with none costs only a comparison.
  int64_t row = 0;
  for (const char* at = bytes.data(); (at = finder.first(at, end_of(bytes)));) {
    while (ends[row] <= at - origin) ++row;
    if (at + finder.size() <= origin + ends[row]) bits::set(found.data<uint8_t>(), row);
    at = origin + ends[row];
  }
  found.set_validity(cells.validity);
  return found;
}

/// Whether each cell starts, or `atEnd` ends, with any of `texts`.
Array has_affix(const Array& cells, const Spec& call) {
  std::vector<string_view> affixes;
  for (const Spec& text : call["texts"].list()) affixes.push_back(text.text());
  return measure_each(cells, [&, at_end = call["atEnd"].flag()](string_view cell) {
    return std::ranges::any_of(affixes, [=](string_view affix) {
      if (affix.empty() || affix.size() > cell.size()) return affix.empty();
      const char* at = at_end ? end_of(cell) - affix.size() : cell.data();
      return *at == affix[0] && std::memcmp(at, affix.data(), affix.size()) == 0;
    });
  });
}

Array count(const Array& cells, const Spec& call) {
  const Finder finder(bytes_of(cells), call["text"].text());
  return measure_each(cells, [&](string_view cell) {
    int64_t found = 0;
    for (const char* at = cell.data(); (at = finder.first(at, end_of(cell))); at += finder.size())
      ++found;
    return found;
  });
}

/// The place of the first or the `last` occurrence within `[start:stop]`, or -1.
Array find(const Array& cells, const Spec& call) {
  const string_view needle = call["text"].text();
  const int64_t start = call["start"].integer_or(0);
  const int64_t stop = call["stop"].integer_or(INT64_MAX);
  std::optional<Finder> finder;
  if (!needle.empty()) finder.emplace(bytes_of(cells), needle);
  return measure_each(cells, [&, last = call["last"].flag()](string_view cell) -> int64_t {
    const char* from = cell.data() + text::offset_of(cell, start);
    const char* end = cell.data() + text::offset_of(cell, stop);
    if (from > end || (!finder && start > text::count_code_points(cell))) return -1;
    const char* at = last ? end : from;
    if (finder) at = last ? finder->last(from, end) : finder->first(from, end);
    return at ? text::count_code_points({cell.data(), at}) : -1;
  });
}

/// Puts `by` in place of the first `limit` occurrences.
Array replace(const Array& cells, const Spec& call) {
  const string_view bytes = bytes_of(cells);
  const string_view by = call["by"].text();
  const Finder finder(bytes, call["text"].text());
  const int64_t limit = call["limit"].integer_or(INT64_MAX);
  const int64_t most = finder.most();
  if (most == 0) return cells;
  const double growth = 1.0 * most * (by.size() - std::min(by.size(), finder.size()));
  const double expected = bytes.size() + std::min(growth, 4.0 * bytes.size());
  return rewrite_each(cells, expected, [&](TextBuilder& out, string_view cell) {
    const char* from = cell.data();
    for (int64_t done = 0; done < limit; ++done) {
      const char* at = finder.first(from, end_of(cell));
      if (!at) break;
      write_part(out, {from, at});
      out.write(by);
      from = at + finder.size();
    }
    write_part(out, {from, end_of(cell)});
    return true;
  });
}

}  // namespace
}  // namespace sunbear::strings

std::span<const sunbear::Function> sunbear::search_functions() {
  using namespace strings;
  using enum Function::Takes;
  static constexpr Function kFunctions[] = {
      {"containsText", 1, Columns, per_entry<contains>},
      {"hasAffix", 1, Columns, per_entry<has_affix>},
      {"countText", 1, Columns, per_entry<count>},
      {"findText", 1, Columns, per_entry<find>},
      {"replaceText", 1, Columns, per_entry<replace>},
  };
  return kFunctions;
}
