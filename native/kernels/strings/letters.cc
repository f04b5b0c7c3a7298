// Changing case, and testing what kind of characters a text has.
#include "kernels/strings/cells.h"
#include "kernels/strings/marks.h"
#include "kernels/strings/strings.h"
#include "text/code_points.h"

namespace sunbear::strings {
namespace {

using std::string_view;

constexpr char32_t kCapitalSigma = U'Σ';

/// Calls `visit(point, bytes)` for each character.
template <class Visit>
void for_each_character(string_view cell, Visit visit) {
  for (size_t at = 0; at < cell.size();) {
    const size_t start = at;
    const char32_t point = text::next_code_point(cell, at);
    visit(point, string_view(cell.data() + start, at - start));
  }
}

template <class Test>
bool all_characters(string_view cell, Test test) {
  for (size_t at = 0; at < cell.size();) {
    if (!test(text::next_code_point(cell, at))) return false;
  }
  return true;
}

bool is_letter(char byte) { return uint8_t((byte | 0x20) - 'a') < 26; }

/// An ASCII letter from the alphabet that starts at `a`, in the other case.
char flipped(char byte, char a) { return byte ^ (uint8_t(byte - a) < 26 ? 0x20 : 0); }

/// One change of case, whose `map` leaves ASCII letters to `flipped`. Given the characters that are
/// `cased` and those that are `ignorable`, it knows that a sigma which ends a word is another
/// letter.
class Casing {
 public:
  explicit Casing(const Spec& spec)
      : a_(first_letter(spec)),
        minds_sigma_(!spec["cased"].is_null()),
        map_(spec["map"]),
        cased_(spec["cased"]),
        ignorable_(spec["ignorable"]) {}

  /// The first of the ASCII letters that it changes.
  static char first_letter(const Spec& spec) { return spec["raises"].flag() ? 'a' : 'A'; }

  bool needs_context(char32_t point) const { return point == kCapitalSigma && minds_sigma_; }
  string_view of(char32_t point, string_view bytes) const { return map_.at(point, bytes); }

  void write(TextBuilder& out, string_view cell, char32_t point, string_view bytes) const {
    if (point >= 0x80)
      return out.write(needs_context(point) && ends_word(cell, bytes) ? "ς" : of(point, bytes));
    *out.reserve(1) = flipped(point, a_);
    out.advance(1);
  }

 private:
  bool ends_word(string_view cell, string_view sigma) const {
    size_t at = sigma.data() - cell.data();
    size_t after = at + sigma.size();
    char32_t point;
    do {
      if (at == 0) return false;
    } while (ignorable_.has(point = text::previous_code_point(cell, at)));
    if (!cased_.has(point)) return false;
    do {
      if (after == cell.size()) return true;
    } while (ignorable_.has(point = text::next_code_point(cell, after)));
    return !cased_.has(point);
  }

  char a_;
  bool minds_sigma_;
  CodePointMap map_;
  CodePointSet cased_;
  CodePointSet ignorable_;
};

/// Each character in the case that `choose(point, is_first)` gives; as it is if that is null.
template <class Choose>
Array recase_each(const Array& cells, Choose choose) {
  const int64_t size = bytes_of(cells).size();
  return rewrite_each(cells, size + size / 8, [&](TextBuilder& out, string_view cell) {
    for_each_character(cell, [&](char32_t point, string_view bytes) {
      if (const Casing* casing = choose(point, bytes.data() == cell.data()))
        casing->write(out, cell, point, bytes);
      else
        write_part(out, bytes);
    });
    return true;
  });
}

/// Changes the characters outside ASCII in a copy of `bytes`. False if one would not fit its place.
bool patch(string_view bytes, char* copy, const Casing& casing) {
  const Marks leads = wide_characters(bytes);
  const char* const end = bytes.data() + bytes.size();
  for (const char* at = bytes.data(); (at = leads.first(at, end));) {
    size_t size = 0;
    const char32_t point = text::next_code_point({at, end}, size);
    const string_view changed = casing.of(point, {at, size});
    if (changed.size() != size || casing.needs_context(point)) return false;
    for (size_t i = 0; changed.data() != at && i < size; ++i)
      copy[at - bytes.data() + i] = changed[i];
    at += size;
  }
  return true;
}

/// Cells of the same sizes, whose byte `i` among them all is `byte(i)`.
template <class Byte>
Array with_bytes(const Array& cells, Byte byte) {
  Array result = cells;
  const int64_t size = bytes_of(cells).size();
  result.bytes = Buffer::allocate(size);
  simd::generate(result.bytes.as<char>(), size, byte);
  const int64_t* offsets = cells.data<int64_t>();
  if (const int64_t first = offsets[0]; first != 0) {
    result.values = Buffer::of<int64_t>(cells.length + 1);
    simd::generate(result.data<int64_t>(), cells.length + 1,
                   [=](int64_t i) { return offsets[i] - first; });
  }
  return result;
}

/// Nearly every character keeps its size, so all the cells are first tried as one run of bytes.
Array change_case(const Array& cells, const Spec& call) {
  const string_view bytes = bytes_of(cells);
  const char a = Casing::first_letter(call["to"]);
  const Array result = with_bytes(cells, [=](int64_t i) { return flipped(bytes[i], a); });
  if (is_ascii(bytes)) return result;
  const Casing casing(call["to"]);
  if (patch(bytes, result.bytes.as<char>(), casing)) return result;
  return recase_each(cells, [&](char32_t, bool) { return &casing; });
}

Array capitalize_ascii(const Array& cells, bool each_word) {
  const string_view bytes = bytes_of(cells);
  const Array result = with_bytes(cells, [=](int64_t i) { return flipped(bytes[i], 'A'); });
  char* out = result.bytes.as<char>();
  if (each_word) {
    simd::generate(out + 1, std::ssize(bytes) - 1, [=](int64_t i) {
      return flipped(bytes[i + 1], is_letter(bytes[i]) ? 'A' : 'a');
    });
  }
  // An empty cell starts where the next one does, or at the padding.
  for (const int64_t at : std::span(result.data<int64_t>(), cells.length))
    out[at] = flipped(out[at], 'a');
  return result;
}

/// The first character in `title` case, and also any that does not follow one of `letters`, if
/// those are given. The rest in `lower` case.
Array capitalize(const Array& cells, const Spec& call) {
  const bool each_word = !call["letters"].is_null();
  if (is_ascii(bytes_of(cells))) return capitalize_ascii(cells, each_word);
  const Casing title(call["title"]), lower(call["lower"]);
  const CodePointSet letters(call["letters"]);
  bool in_word = false;
  return recase_each(cells, [&](char32_t point, bool is_first) {
    const bool starts = is_first || !in_word;
    in_word = !each_word || letters.has(point);
    return starts ? &title : &lower;
  });
}

Array swap_case(const Array& cells, const Spec& call) {
  if (const string_view bytes = bytes_of(cells); is_ascii(bytes))
    return with_bytes(cells,
                      [=](int64_t i) { return bytes[i] ^ (is_letter(bytes[i]) ? 0x20 : 0); });
  const Casing upper(call["upper"]), lower(call["lower"]);
  const CodePointSet small(call["small"]), capital(call["capital"]);
  return recase_each(cells, [&](char32_t point, bool) {
    return capital.has(point) ? &lower : small.has(point) ? &upper : nullptr;
  });
}

Array translate(const Array& cells, const Spec& call) {
  const CodePointMap map(call["map"]);
  return rewrite_each(cells, bytes_of(cells).size(), [&](TextBuilder& out, string_view cell) {
    for_each_character(cell,
                       [&](char32_t point, string_view bytes) { out.write(map.at(point, bytes)); });
    return true;
  });
}

Array intersperse(const Array& cells, const Spec& call) {
  const string_view separator = call["separator"].text();
  return rewrite_each(cells, bytes_of(cells).size(), [&](TextBuilder& out, string_view cell) {
    for_each_character(cell, [&](char32_t, string_view bytes) {
      if (bytes.data() != cell.data()) out.write(separator);
      write_part(out, bytes);
    });
    return true;
  });
}

Array all_ascii(const Array& cells, const Spec&) {
  const Marks leads = wide_characters(bytes_of(cells));
  return measure_each(cells, [&](string_view cell) {
    return !leads.first(cell.data(), cell.data() + cell.size());
  });
}

/// Whether a cell has characters, and only those of a set.
Array all_in(const Array& cells, const Spec& call) {
  const CodePointSet set(call["characters"]);
  return measure_each(cells, [&](string_view cell) {
    return !cell.empty() && all_characters(cell, [&](char32_t point) { return set.has(point); });
  });
}

/// Whether a cell has `cased` letters, of which those that start a word are all in `first` and the
/// others in `rest`.
Array has_case(const Array& cells, const Spec& call) {
  const CodePointSet cased(call["cased"]), first(call["first"]), rest(call["rest"]);
  return measure_each(cells, [&](string_view cell) {
    bool any = false;
    bool in_word = false;
    const bool fitting = all_characters(cell, [&](char32_t point) {
      const CodePointSet& allowed = in_word ? rest : first;
      any |= in_word = cased.has(point);
      return !in_word || allowed.has(point);
    });
    return fitting && any;
  });
}

}  // namespace
}  // namespace sunbear::strings

std::span<const sunbear::Function> sunbear::letter_functions() {
  using namespace strings;
  using enum Function::Takes;
  static constexpr Function kFunctions[] = {
      {"changeCase", 1, Columns, per_entry<change_case>},
      {"capitalize", 1, Columns, per_entry<capitalize>},
      {"swapCase", 1, Columns, per_entry<swap_case>},
      {"translate", 1, Columns, per_entry<translate>},
      {"intersperse", 1, Columns, per_entry<intersperse>},
      {"isAscii", 1, Columns, per_entry<all_ascii>},
      {"allIn", 1, Columns, per_entry<all_in>},
      {"hasCase", 1, Columns, per_entry<has_case>},
  };
  return kFunctions;
}
