// Functions of text whose other operands are columns too, and SQL's LIKE.
#include <vector>

#include "kernels/strings/cells.h"
#include "kernels/strings/marks.h"
#include "kernels/strings/strings.h"
#include "text/code_points.h"

namespace sunbear::strings {
namespace {

using std::string_view;

/// Python's `[start:stop]`, with ends for each cell.
Array between(Arguments in, const Spec&) {
  expect(in[0].type == Type::Text && in[1].type == Type::Int64 && in[2].type == Type::Int64,
         "text and two places");
  TextBuilder out(in[0].length, 16 * in[0].length);
  for (int64_t i = 0; i < in[0].length; ++i) {
    if (!in[0].is_valid(i) || !in[1].is_valid(i) || !in[2].is_valid(i)) {
      out.append_missing();
      continue;
    }
    const string_view cell = in[0].text(i);
    const size_t from = text::offset_of(cell, in[1].at<int64_t>(i));
    out.append(
        cell.substr(from, std::max(from, text::offset_of(cell, in[2].at<int64_t>(i))) - from));
  }
  return std::move(out).finish();
}

/// Where each cell first has its own needle, or -1.
Array place_of(Arguments in, const Spec&) {
  expect(in[0].type == Type::Text && in[1].type == Type::Text, "text");
  Array places = Array::of<int64_t>(in[0].length);
  for (int64_t i = 0; i < places.length; ++i) {
    const string_view cell = in[0].text(i);
    const size_t at = cell.find(in[1].text(i));
    places.data<int64_t>()[i] = at == cell.npos ? -1 : text::count_code_points(cell.substr(0, at));
  }
  places.set_validity(both_valid(in[0], in[1]));
  return places;
}

/// `%` is any text and `_` one character. On a mismatch only the last `%` takes more, so the time
/// is at most the product of the lengths.
bool fits(string_view cell, string_view pattern, string_view escape) {
  size_t at = 0, step = 0;
  size_t retry_at = 0, retry_step = pattern.npos;
  while (at < cell.size() || step < pattern.size()) {
    const bool left = step < pattern.size();
    const bool escaped = step + 1 < pattern.size() && pattern.substr(step, 1) == escape;
    if (left && !escaped && pattern[step] == '%') {
      retry_step = ++step;
      retry_at = at;
    } else if (left && at < cell.size() && !escaped && pattern[step] == '_') {
      text::next_code_point(cell, at);
      ++step;
    } else if (left && at < cell.size() && pattern[step + escaped] == cell[at]) {
      step += 1 + escaped;
      ++at;
    } else if (retry_step != pattern.npos && retry_at < cell.size()) {
      text::next_code_point(cell, retry_at);
      at = retry_at;
      step = retry_step;
    } else {
      return false;
    }
  }
  return true;
}

Array is_like(Arguments in, const Spec& call) {
  expect(in[0].type == Type::Text && in[1].type == Type::Text, "text");
  const string_view escape = call["escape"].text();
  const auto test = [&](int64_t i) { return fits(in[0].text(i), in[1].text(i), escape); };
  Array result = Array::of_bits(bits::from_test(in[0].length, test), in[0].length);
  result.set_validity(both_valid(in[0], in[1]));
  return result;
}

/// LIKE for a pattern with no `_`, given as the `pieces` between its `%`s.
Array has_pieces(const Array& cells, const Spec& call) {
  std::vector<string_view> pieces;
  for (const Spec& piece : call["pieces"].list()) pieces.push_back(piece.text());
  expect(pieces.size() >= 2, "a pattern with a %");
  const string_view head = pieces.front(), tail = pieces.back();
  std::vector<string_view> middle(pieces.begin() + 1, pieces.end() - 1);
  std::erase(middle, string_view());
  // Few cells get past the first piece, so only that is worth a scan of all the bytes.
  std::optional<Finder> finder;
  if (!middle.empty()) finder.emplace(bytes_of(cells), middle[0]);
  return measure_each(cells, [&](string_view cell) {
    if (cell.size() < head.size() + tail.size() || !cell.starts_with(head) || !cell.ends_with(tail))
      return false;
    const char* end = cell.data() + cell.size() - tail.size();
    const char* first = finder ? finder->first(cell.data() + head.size(), end) : end;
    if (!first) return false;
    string_view rest(first, end);
    for (const string_view piece : middle) {
      const size_t at = rest.find(piece);
      if (at == rest.npos) return false;
      rest.remove_prefix(at + piece.size());
    }
    return true;
  });
}

}  // namespace
}  // namespace sunbear::strings

std::span<const sunbear::Function> sunbear::paired_text_functions() {
  using namespace strings;
  using enum Function::Takes;
  static constexpr Function kFunctions[] = {
      {"textBetween", 3, Columns, between},
      {"placeOfText", 2, Columns, place_of},
      {"isLike", 2, Columns, is_like},
      {"hasPieces", 1, Columns, per_entry<has_pieces>},
  };
  return kFunctions;
}
