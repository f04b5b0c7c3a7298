// Functions of lists of terms, and of the vectors that count them.
#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "kernels/functions/function.h"
#include "kernels/functions/list_items.h"
#include "kernels/functions/lists.h"
#include "kernels/gather.h"
#include "kernels/learn/vectors.h"

namespace sunbear {
namespace {

using learn::Entry;
using object::Tag;
using Items = std::vector<std::string_view>;

/// The cells that `write(out, items)` writes, which is called for each row in turn.
template <class Write>
Array for_each_list(const Array& cells, Write write) {
  expect(cells.type == Type::Text, "object cells");
  TextBuilder out(cells.length);
  Items items;
  for (int64_t i = 0; i < cells.length; ++i) {
    expect(cells.is_valid(i) && object::is_list(cells.text(i)), "lists");
    items.clear();
    object::for_each_in(cells.text(i), [&](std::string_view item) { items.push_back(item); });
    write(out, items);
    out.end_cell();
  }
  return std::move(out).finish();
}

/// Lists without the text items that are among `words`. With `to`, the casing of `changeCase`,
/// items are compared in that case.
Array without_words(Arguments in, const Spec& call) {
  std::unordered_set<std::string_view> words;
  for (const Spec& word : call["words"].list()) words.insert(word.text());
  const Array all = unnest(in[0]);
  Array keys = function_named("unboxText")({&all, 1}, call);
  if (!call["to"].is_null()) keys = function_named("changeCase")({&keys, 1}, call);
  int64_t next = 0;
  return for_each_list(in[0], [&](TextBuilder& out, const Items& items) {
    object::write_tag(out, Tag::List);
    // An empty list was unnested as one item.
    next += items.empty();
    for (const std::string_view item : items) {
      const int64_t at = next++;
      expect(at < keys.length, "cells that do not change");
      if (keys.is_valid(at) && words.contains(keys.text(at))) continue;
      object::begin_item(out, item.size());
      out.write(item);
    }
  });
}

/// Each run of `least` to `most` text items, joined by spaces; the shorter runs first.
Array ngrams(Arguments in, const Spec& call) {
  const int64_t least = call["least"].count(), most = call["most"].count();
  expect(least > 0, "a length");
  return for_each_list(in[0], [&](TextBuilder& out, const Items& items) {
    for (const object::Cell item : items) {
      if (item.tag() != Tag::Text) fail(Error::Kind::DType, "n-grams need lists of text");
    }
    object::write_tag(out, Tag::List);
    for (int64_t n = least; n <= std::min<int64_t>(most, items.size()); ++n) {
      for (auto run = items.begin(); items.end() - run >= n; ++run) {
        // Each item's tag makes room for a space, but the first, which stays.
        size_t size = 0;
        for (int64_t k = 0; k < n; ++k) size += run[k].size();
        object::begin_item(out, size);
        out.write(run[0]);
        for (int64_t k = 1; k < n; ++k) {
          out.write(" ");
          out.write(run[k].substr(1));
        }
      }
    }
  });
}

/// Sparse vectors of how often each item of the one list in the second argument is in each list of
/// the first. A count is made 1 if `binary`, or 1 plus its logarithm if `sublinear`; is multiplied
/// by its entry in `weights`, if given; and a vector is scaled to a length of 1 in the `norm` 1
/// or 2.
Array count_terms(Arguments in, const Spec& call) {
  expect(in[1].type == Type::Text && in[1].length == 1 && in[1].is_valid(0), "a vocabulary");
  std::unordered_map<std::string_view, int64_t> vocabulary;
  int64_t size = 0;
  object::for_each_in(in[1].text(0), [&](std::string_view term) { vocabulary[term] = size++; });
  const Spec::List& weights = call["weights"].list();
  expect(weights.empty() || std::ssize(weights) == size, "a weight for each term");
  const bool binary = call["binary"].flag(), sublinear = call["sublinear"].flag();
  const int64_t norm = call["norm"].integer_or(0);
  std::vector<int64_t> found;
  std::vector<Entry> entries;
  return for_each_list(in[0], [&](TextBuilder& out, const Items& items) {
    found.clear();
    entries.clear();
    for (const std::string_view item : items) {
      if (const auto it = vocabulary.find(item); it != vocabulary.end())
        found.push_back(it->second);
    }
    std::ranges::sort(found);
    for (const int64_t index : found) {
      if (entries.empty() || entries.back().index != index)
        entries.push_back({index, 1});
      else
        entries.back().value += !binary;
    }
    double length = 0;
    for (auto& [index, value] : entries) {
      if (sublinear) value = 1 + std::log(value);
      if (!weights.empty()) value *= weights[index].number();
      length += norm == 2 ? value * value : value;
    }
    for (Entry& entry : entries) entry.value /= norm == 2 ? std::sqrt(length) : norm ? length : 1;
    learn::write_vector(out, size, entries);
  });
}

/// Calls `visit(row, entry)`. A cell that is no vector of `size` is an error with that `message`.
template <class Visit>
void for_each_entry(const Array& cells, const Spec& call, Visit visit) {
  const int64_t size = call["size"].count();
  std::vector<Entry> entries;
  for (int64_t row = 0; row < cells.length; ++row) {
    entries.clear();
    if (!learn::read_vector(cells, row, size, entries))
      fail(Error::Kind::Value, call["message"].text());
    for (const Entry& entry : entries) visit(row, entry);
  }
}

Array checked_vectors(Arguments in, const Spec& call) {
  for_each_entry(in[0], call, [](int64_t, Entry) {});
  return in[0];
}

/// Vectors as a Float64 block.
Array dense_vectors(Arguments in, const Spec& call) {
  const int64_t size = call["size"].count();
  check_addressable(size);
  check_addressable(size * in[0].length);
  const Array block = Array::of<double>(size * in[0].length);
  double* cells = block.data<double>();
  std::fill_n(cells, block.length, 0.0);
  for_each_entry(in[0], call,
                 [=](int64_t row, Entry entry) { cells[row * size + entry.index] += entry.value; });
  return block;
}

}  // namespace

std::span<const Function> term_functions() {
  using enum Function::Takes;
  static constexpr Function kFunctions[] = {
      {"checkedVectors", 1, Columns, checked_vectors}, {"countTerms", 2, Blocks, count_terms},
      {"denseVectors", 1, Blocks, dense_vectors},      {"ngrams", 1, Columns, ngrams},
      {"withoutWords", 1, Columns, without_words},
  };
  return kFunctions;
}

}  // namespace sunbear
