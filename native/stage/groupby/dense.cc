#include <unordered_map>

#include "kernels/concat.h"
#include "kernels/gather.h"
#include "kernels/keys/packer.h"
#include "stage/groupby/grouping.h"

namespace sunbear::groupby {
namespace {

/// Codes for a column of text that mean the same in all its chunks, whatever their dictionaries.
class CommonCodes {
 public:
  /// Nothing if some chunk is not encoded, or if the dictionaries have over `most` entries.
  static std::optional<CommonCodes> of(const Column& text, int64_t most, const Context& context) {
    CommonCodes common;
    std::vector<Array> dictionaries;
    int64_t entries = 0;
    for (const Array& chunk : text.chunks()) {
      if (!chunk.dictionary) return {};
      if (!common.firsts_.try_emplace(chunk.dictionary.get(), entries).second) continue;
      entries += dictionaries.emplace_back(*chunk.dictionary).length;
      if (entries > most) return {};
    }
    if (entries == 0) return {};
    common.entries_ = dictionary_encoded(concat(Type::Text, dictionaries, context), context);
    return common;
  }

  Bounds bounds() const { return {0, entries_.dictionary->length - 1}; }

  /// `cells` are from one of the chunks.
  Array encode(const Array& cells) const {
    expect(firsts_.contains(cells.dictionary.get()), "cells from the column");
    if (firsts_.size() == 1) return codes_of(cells);
    const Array own = entries_.slice(firsts_.at(cells.dictionary.get()), cells.dictionary->length);
    Array codes = take(codes_of(own), positions_in(cells));
    codes.set_validity(cells.validity);
    return codes;
  }

  Array decode(const Array& codes) const { return gather(*entries_.dictionary, codes); }

 private:
  /// The entries of each dictionary in turn, encoded; and where each dictionary's begin.
  Array entries_;
  std::unordered_map<const Array*, int64_t> firsts_;
};

/// How a row's keys give its slot.
struct Layout {
  KeyPacker packer;
  /// For the keys that are text.
  std::vector<std::optional<CommonCodes>> codes;

  Array slots_of(std::span<const Array> cells) const {
    std::vector<Array> keys;
    for (size_t k = 0; k < cells.size(); ++k)
      keys.push_back(codes[k] ? codes[k]->encode(cells[k]) : cells[k]);
    const Array slots = Array::of<Position>(keys[0].length);
    packer.pack(keys, 0, slots.length, slots.data<uint32_t>());
    return slots;
  }

  Array key_of(std::span<const Position> slots, size_t k, Type type) const {
    return codes[k] ? codes[k]->decode(packer.unpack(k, Type::Int32, slots))
                    : packer.unpack(k, type, slots);
  }
};

std::optional<Layout> layout_for(const Grouping& by) {
  const std::optional<int64_t> rows = by.pipeline.source().rows();
  if (!rows || by.context.constant_hash) return {};
  const int64_t most = std::clamp(*rows / (2 * kRowsPerState), int64_t{64},
                                  kMaxPosition / by.aggregation.total_width() + 64);
  std::vector<std::optional<CommonCodes>> codes(by.keys);
  std::vector<Bounds> bounds;
  for (size_t k = 0; k < by.keys; ++k) {
    const Type type = by.pipeline.peek().columns[k].type;
    if (const Column* text = type == Type::Text ? by.pipeline.origin(k) : nullptr)
      codes[k] = CommonCodes::of(*text, most, by.context);
    const std::optional<Bounds> known = codes[k]             ? codes[k]->bounds()
                                        : type == Type::Bool ? Bounds{0, 1}
                                                             : by.pipeline.bounds(k);
    if (!known) return {};
    bounds.push_back(*known);
  }
  const std::optional<KeyPacker> packer = KeyPacker::over(bounds);
  if (!packer || packer->size() > static_cast<uint64_t>(most)) return {};
  return Layout{*packer, std::move(codes)};
}

/// The slots that some rows filled, in the order in which they did.
struct Arrivals {
  std::vector<uint8_t> seen;
  std::vector<Position> order;

  void note(std::span<const Position> slots) {
    const uint8_t* flags = seen.data();
#pragma GCC unroll 4
    for (const Position slot : slots) {
      if (flags[slot]) [[likely]]
        continue;
      seen[slot] = true;
      order.push_back(slot);
    }
  }
};

Table by_slot(const Grouping& by, const Layout& layout) {
  const KeyPacker& packer = layout.packer;
  Pipeline& pipeline = by.pipeline;
  const Context& context = by.context;
  const Aggregation& aggregation = by.aggregation;
  const int64_t slots = packer.size();
  const Shares shares = by.morsel_shares(1, slots);
  std::vector<Arrivals> arrivals(shares.tasks);
  Partial total =
      aggregation.fold(shares.tasks, slots, context, [&](Partial& partial, int64_t task) {
        Arrivals here{std::vector<uint8_t>(slots)};
        bool any_missing = false;
        for (int64_t morsel = shares.begin(task); morsel < shares.begin(task + 1); ++morsel) {
          const Batch batch = pipeline.run(morsel);
          const Array ids = layout.slots_of(by.keys_of(batch.columns));
          for (const Array& key : by.keys_of(batch.columns)) any_missing |= key.nulls != 0;
          if (any_missing || here.order.size() < packer.combinations())
            here.note(positions_in(ids));
          aggregation.update(partial, batch.columns, ids.data<Position>());
        }
        arrivals[task] = std::move(here);
      });
  for (int64_t task = 1; task < shares.tasks; ++task) arrivals[0].note(arrivals[task].order);

  const std::vector<Position>& order = arrivals[0].order;
  std::vector<Column> keys;
  for (size_t k = 0; k < by.keys; ++k) {
    keys.push_back(chunked(layout.key_of(order, k, pipeline.peek().columns[k].type), 1, context));
  }
  std::vector<Array> results = aggregation.finish(std::move(total), context);
  const Array used = positions_of(order.size(), [&](int64_t i) { return order[i]; });
  for (size_t a = 0; a < results.size(); ++a)
    results[a] = gather(results[a], used, aggregation.width(a));
  return by.table_of(order.size(), std::move(keys), results);
}

}  // namespace

std::optional<Table> dense(const Grouping& by) {
  const std::optional<Layout> layout = layout_for(by);
  return layout ? std::optional(by_slot(by, *layout)) : std::nullopt;
}

}  // namespace sunbear::groupby
