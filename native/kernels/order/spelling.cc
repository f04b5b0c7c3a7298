#include "kernels/order/spelling.h"

#include <algorithm>

#include "core/parallel.h"
#include "kernels/gather.h"
#include "simd/dispatch.h"

namespace sunbear {
namespace {

using Rows = std::span<const Position>;

/// A word of text is seven bytes, and then a tag: one more than the bytes that remain, up to this.
/// No tag is 0 or 255, even flipped, so the least and greatest words are free for missing cells.
constexpr Word kContinues = 9;
constexpr int64_t kTextBytes = 7;
constexpr size_t kLookAhead = 16;

Word flip_of(const SortKey& key) { return key.descending ? ~Word{0} : 0; }

/// Fetches a later row's offset, and the text of one whose offset has had time to arrive.
void prefetch_ahead(const Array& cells, int64_t depth, Rows rows, size_t i) {
  if (i + 2 * kLookAhead >= rows.size()) return;
  const int64_t* offsets = cells.data<int64_t>();
  __builtin_prefetch(offsets + rows[i + 2 * kLookAhead]);
  const char* text = cells.bytes.as<char>() + offsets[rows[i + kLookAhead]] + depth;
  __builtin_prefetch(text);
  __builtin_prefetch(text + 63);
}

void read_text(const SortKey& key, int64_t depth, Rows rows, Word* out) {
  const int64_t* offsets = key.cells.data<int64_t>();
  const uint8_t* bytes = key.cells.bytes.as<uint8_t>() + depth;
  const Word flip = flip_of(key);
  for (size_t i = 0; i < rows.size(); ++i) {
    prefetch_ahead(key.cells, depth, rows, i);
    const int64_t start = offsets[rows[i]];
    const int64_t left = offsets[rows[i] + 1] - start - depth;
    if (!key.cells.is_valid(rows[i])) {
      out[i] = key.missing_first ? 0 : ~Word{0};
      continue;
    }
    const Word kept = ~(~Word{0} >> (8 * std::min(left, kTextBytes)));
    const Word letters = __builtin_bswap64(bits::word(bytes + start, 0)) & kept;
    out[i] = (letters | std::min<Word>(left + 1, kContinues)) ^ flip;
  }
}

/// How many bytes of `model` each of the present `rows` has too, from `depth` on.
size_t shared_with(std::string_view model, const Array& cells, int64_t depth, Rows rows) {
  for (size_t i = 0; i < rows.size() && !model.empty(); ++i) {
    prefetch_ahead(cells, depth, rows, i);
    if (!cells.is_valid(rows[i])) continue;
    const std::string_view text = cells.plain_text(rows[i]).substr(depth);
    if (text.starts_with(model)) continue;
    model = {model.begin(), std::ranges::mismatch(model, text).in1};
  }
  return model.size();
}

/// Encoded text as Int32 that compares as the text does.
Array ranked_codes(const Array& encoded, const Context& context) {
  const SortKey entries{*encoded.dictionary};
  const Array order = sort_rows({&entries, 1}, context);
  const Array ranks = Array::of<Position>(order.length);
  parallel_ranges(context, order.length, context.chunk_rows, [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) ranks.data<Position>()[order.at<Position>(i)] = i;
  });
  Array codes = codes_of(encoded);
  codes.values = Buffer::of<Position>(encoded.length);
  parallel_ranges(context, codes.length, context.chunk_rows, [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i)
      codes.data<Position>()[i] = ranks.at<Position>(encoded.at<Position>(i));
  });
  return codes;
}

}  // namespace

Spelling::Spelling(std::span<const SortKey> keys, const Context& context) {
  for (SortKey key : keys) {
    if (key.cells.dictionary) {
      const bool worth_ranking = key.cells.dictionary->length <= key.cells.length;
      key.cells = worth_ranking ? ranked_codes(key.cells, context) : decoded(key.cells);
    }
    if (key.cells.type == Type::Text)
      levels_.push_back({.text = std::move(key)});
    else if (is_float(key.cells.type))
      add_float(key);
    else
      add_integer(key);
  }
}

void Spelling::add_float(const SortKey& key) {
  // A float32 made double ends in 29 zeros. Words of all zeros or all ones would be NaNs.
  const int drop = key.cells.type == Type::Float32 ? 29 : 0;
  const Word all = bits::lowest(64 - drop);
  add_field({key.cells, 64 - drop, drop, 0, flip_of(key) & all, key.missing_first ? 0 : all});
}

void Spelling::add_integer(const SortKey& key) {
  const Array& cells = key.cells;
  Word low = 0;
  Word high = cells.type == Type::Bool ? 1 : ~Word{0};
  if (cells.bounds && !cells.bounds->empty()) {
    const bool is_signed = cells.type <= Type::Int64;
    low = is_signed ? word_of(cells.bounds->min) : cells.bounds->min;
    high = is_signed ? word_of(cells.bounds->max) : cells.bounds->max;
  }
  const Word spare = cells.nulls > 0;
  if (spare && high - low > ~Word{0} - 2) {
    // No word is left over for a missing cell, so a bit of its own goes first.
    const Array present = Array::of_bits(cells.validity, cells.length);
    add_field({.cells = present, .bits = 1, .flip = !key.missing_first});
    return add_field({.cells = cells, .bits = 64, .flip = flip_of(key)});
  }
  // One word is left free at each end, whichever way they are flipped.
  const int width = std::bit_width((high - low + 2 * spare) | 1);
  const Word all = bits::lowest(width);
  add_field({cells, width, 0, low - spare, flip_of(key) & all, key.missing_first ? 0 : all});
}

void Spelling::add_field(Field field) {
  if (levels_.empty() || levels_.back().text || levels_.back().bits + field.bits > 64)
    levels_.emplace_back();
  levels_.back().bits += field.bits;
  levels_.back().fields.push_back(std::move(field));
}

void Spelling::read(Place place, Rows rows, Word* out) const {
  const Level& level = levels_[place.level];
  if (level.text) return read_text(*level.text, place.depth, rows, out);
  const int64_t count = rows.size();
  // Rows ascend, so their ends tell whether they are consecutive.
  const bool consecutive = count >= 64 && rows.back() - rows.front() == count - 1;
  std::fill_n(out, count, 0);
  int shift = level.bits;
  for (const Field& field : level.fields) {
    shift -= field.bits;
    const auto add = [&]<class T>(T) {
      const auto spell = [base = field.base, flip = field.flip, missing = field.missing,
                          drop = field.drop, shift](T cell, bool valid) {
        const bool present = valid && cell == cell;
        return (present ? ((word_of(cell) >> drop) - base) ^ flip : missing) << shift;
      };
      const uint8_t* valid = is_float(field.cells.type) ? nullptr : field.cells.valid_bits();
      if constexpr (sizeof(T) >= 4) {
        if (consecutive && !valid) {
          return simd::vectorized([=, in = field.cells.data<T>() + rows.front()](auto) {
            for (int64_t i = 0; i < count; ++i) out[i] |= spell(in[i], true);
          });
        }
      }
      for (int64_t i = 0; i < count; ++i) {
        out[i] |= spell(field.cells.at<T>(rows[i]), !valid || bits::get(valid, rows[i]));
      }
    };
    field.cells.type == Type::Bool ? add(bool{}) : visit_number(field.cells.type, add);
  }
}

Buffer Spelling::first_words(int64_t first, int64_t count) const {
  const Buffer words = Buffer::of<Word>(count);
  read({}, positions_in(positions_of(count, [=](int64_t i) { return first + i; })),
       words.as<Word>());
  return words;
}

Spelling::Place Spelling::skip_shared(Place place, Rows rows, const Context& context) const {
  if (!levels_[place.level].text) return place;
  const Array& cells = levels_[place.level].text->cells;
  const auto first = std::ranges::find_if(rows, [&](Position row) { return cells.is_valid(row); });
  if (first == rows.end()) return place;
  // The window grows only while it is shared, so the bytes compared are in step with those skipped.
  for (size_t window = 256;; window *= 4) {
    const std::string_view model = cells.plain_text(*first).substr(place.depth, window);
    size_t shared;
    if (std::ssize(rows) <= context.chunk_rows) {
      shared = shared_with(model, cells, place.depth, rows);
    } else {
      std::vector<size_t> parts(divide_up(rows.size(), context.chunk_rows));
      parallel_ranges(context, rows.size(), context.chunk_rows, [&](int64_t begin, int64_t end) {
        parts[begin / context.chunk_rows] =
            shared_with(model, cells, place.depth, rows.subspan(begin, end - begin));
      });
      shared = std::ranges::min(parts);
    }
    place.depth += shared;
    if (shared < window) return place;
  }
}

std::optional<Spelling::Place> Spelling::after(Place place, Word word) const {
  const std::optional<SortKey>& text = levels_[place.level].text;
  if (text && ((word ^ flip_of(*text)) & 0xff) == kContinues)
    return Place{place.level, place.depth + kTextBytes};
  if (place.level + 1 < levels_.size()) return Place{place.level + 1};
  return {};
}

}  // namespace sunbear
