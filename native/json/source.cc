// A morsel first checks its rows and notes where each wanted value is, and then CSV's parsers make
// the columns. As there, it splits on a guess, and learns the truth from the morsel before.
#include <atomic>
#include <mutex>

#include "core/parallel.h"
#include "csv/row_relay.h"
#include "csv/trials.h"
#include "json/json.h"
#include "json/readings.h"

namespace sunbear {
namespace json {
namespace {

using csv::kNever;
using csv::kTileRows;
using csv::RowRelay;

constexpr struct {
  std::string_view name;
  Framing framing;
} kFramings[] = {{"lines", Framing::Lines},
                 {"items", Framing::Items},
                 {"members", Framing::Members},
                 {"whole", Framing::Whole}};

constexpr struct {
  std::string_view name;
  Shape shape;
} kShapes[] = {{"record", Shape::Record}, {"list", Shape::List}, {"cell", Shape::Cell}};

/// A column that is wanted.
struct Field {
  int32_t slot;
  /// A member's key is always a string, and so may be read as any kind.
  bool is_label;
  /// Null if only the evidence is wanted.
  const Reading* reading;
  /// A bit for each of the source's readings that no value has ruled out.
  std::atomic<uint32_t> candidates;
};

/// What was seen of a column that was not known.
struct Sighting {
  int64_t first = kNever;
  /// Where its last value is.
  int64_t begin = -1;
  int64_t end = -1;
  uint32_t candidates = ~uint32_t{0};

  void merge(const Sighting& other) {
    first = std::min(first, other.first);
    begin = std::max(begin, other.begin);
    end = std::max(end, other.end);
    candidates &= other.candidates;
  }
};

Spec number(int64_t value) { return Spec(static_cast<double>(value)); }

class JsonSource final : public Source {
 public:
  JsonSource(const Spec& spec, const Inputs& inputs, const Context& context)
      : input_(spec, inputs),
        layout_{spec["framing"].choose(kFramings).framing, spec["shape"].choose(kShapes).shape,
                std::clamp<int64_t>(spec["end"].integer_or(kNever), 0, input_.size()),
                spec["partial"].flag()},
        start_(std::min(spec["start"].count(), layout_.end)),
        trials_(spec["readings"], readings()),
        relay_(start_, spec["limit"].integer_or(kNever)) {
    choose_fields(spec);
    // A little under a chunk of rows, so that later stages seldom have to cut one in two.
    const int64_t rows =
        std::clamp<int64_t>(context.chunk_rows, 1, kUsualSpans / layout_.width + 1);
    const int64_t row_bytes = std::clamp<int64_t>(spec["rowBytes"].count(), 2, 1 << 20);
    check_density(std::min((layout_.end - start_) / row_bytes, relay_.limit()));
    morsel_bytes_ = layout_.framing == Framing::Whole
                        ? layout_.end + 1
                        : std::min<int64_t>(rows * row_bytes * 15 / 16, 2 << 20);
    layout_.usual_rows = std::min(morsel_bytes_, layout_.end - start_) / row_bytes * 9 / 8;
    layout_.usual_rows = std::min(layout_.usual_rows, 2 * rows);
  }

  int64_t morsels() const override {
    return std::max<int64_t>(1, divide_up(layout_.end - start_, morsel_bytes_));
  }

  Batch read(int64_t index) override {
    RowRelay::Leg leg(relay_, index);
    if (!leg.is_needed()) return nothing();
    const int64_t begin = start_ + index * morsel_bytes_;
    Morsel morsel(input_, layout_, begin, std::min(begin + morsel_bytes_, layout_.end));
    const std::optional<RowRelay::Share> share = leg.split(morsel);
    if (!share) return nothing();
    const auto [first_row, rows, wanted] = *share;
    morsel.check(wanted);
    rows_ += rows;
    note_strays(morsel, rows);
    return parse(morsel, first_row, rows);
  }

  Spec report() const override {
    Spec::List candidates;
    for (const Field& field : fields_) candidates.push_back(number(field.candidates));
    std::vector<std::pair<std::string, Sighting>> found(sightings_.begin(), sightings_.end());
    std::ranges::sort(found, {}, [](const auto& entry) { return entry.second.first; });
    Spec::List keys;
    for (const auto& [key, seen] : found) {
      std::string opener(1, '\0');
      input_.read(seen.begin, 1, opener.data());
      keys.emplace_back(Spec::Record{{"key", Spec(key)},
                                     {"opener", Spec(opener)},
                                     {"candidates", number(seen.candidates)},
                                     {"start", number(seen.begin)},
                                     {"end", number(seen.end)}});
    }
    return Spec(Spec::Record{{"rows", number(rows_)},
                             {"candidates", Spec(std::move(candidates))},
                             {"newKeys", Spec(std::move(keys))}});
  }

 private:
  void choose_fields(const Spec& spec) {
    for (const Spec& key : spec["keys"].list()) {
      layout_.columns[key.text()] = layout_.slots.size();
      layout_.slots.push_back(0);
    }
    expect(layout_.shape != Shape::Cell || layout_.slots.size() == 1, "one column");
    for (const Spec& field : spec["fields"].list()) {
      const Spec& column = field["column"];
      expect(column.is_null() || column.count() < std::ssize(layout_.slots), "a known column");
      int32_t& slot = column.is_null() ? layout_.label_slot : layout_.slots[column.count()];
      expect(slot == 0, "each column once");
      slot = layout_.width++;
      const Spec& reading = field["reading"];
      fields_.emplace_back(slot, column.is_null(),
                           reading.is_null() ? nullptr : &reading.choose(readings()),
                           field["candidates"].count());
    }
  }

  void check_density(double rows) const {
    if (rows * fields_.size() <= 32 * kUsualSpans + kCellsPerByte * (layout_.end - start_)) return;
    input_.reject(start_, "the rows have too few keys in common to make a table of " +
                              std::to_string(fields_.size()) + " columns. Select fewer.");
  }

  Batch nothing() const {
    Batch batch;
    for (const Field& field : fields_)
      batch.columns.push_back(
          Array::missing(field.reading ? field.reading->type() : Type::Bool, 0));
    return batch;
  }

  uint32_t takers(uint32_t candidates, uint8_t kinds, csv::Cells cells) const {
    return trials_.passing(candidates, [&](const Reading& it) { return it.takes(kinds, cells); });
  }

  void note_strays(const Morsel& morsel, int64_t rows) {
    std::vector<Sighting> found(morsel.new_keys().size());
    for (const auto& [row, key, value] : morsel.strays()) {
      if (row >= rows) break;
      std::string_view cell;
      const uint8_t kinds = decode(morsel.text(), &value, 1, true, {&cell, 1});
      const int64_t at = morsel.offset_of(value);
      found[key].merge({at, at, at + value.size, takers(found[key].candidates, kinds, {&cell, 1})});
    }
    const std::lock_guard lock(mutex_);
    for (size_t key = 0; key < found.size(); ++key) {
      if (found[key].first == kNever) continue;
      misread_ = true;
      sightings_[morsel.new_keys()[key]].merge(found[key]);
      if (sightings_.size() + layout_.slots.size() > kMostColumns)
        input_.reject_at(found[key].first, std::string("expected ") + kFewerColumns);
    }
  }

  Batch parse(const Morsel& morsel, int64_t first_row, int64_t rows) {
    std::vector<std::unique_ptr<csv::ColumnParser>> parsers;
    for (const Field& field : fields_)
      parsers.push_back(field.reading ? field.reading->parser(rows) : nullptr);
    std::string_view tile[kTileRows];
    for (int64_t first = 0; first < rows; first += kTileRows) {
      const std::span cells(tile, std::min(kTileRows, rows - first));
      for (size_t f = 0; f < fields_.size(); ++f) {
        Field& field = fields_[f];
        const bool unquote = !field.reading || field.reading->text;
        uint8_t kinds =
            decode(morsel.text(), morsel.row(first) + field.slot, layout_.width, unquote, cells);
        if (field.is_label) kinds = 0;
        if (parsers[f] && !(kinds & ~field.reading->kinds) && parsers[f]->append(cells)) continue;
        parsers[f].reset();
        misread_ = true;
        field.candidates &= takers(field.candidates, kinds, cells);
      }
    }
    // The query will be planned again. The scan goes on only to find all that is wrong at once.
    if (misread_ || rows == 0) return nothing();
    Batch batch{first_row, rows};
    for (const auto& parser : parsers) batch.columns.push_back(parser->finish());
    return batch;
  }

  const Input input_;
  Layout layout_;
  const int64_t start_;
  int64_t morsel_bytes_;
  const csv::Trials<Reading> trials_;
  std::deque<Field> fields_;

  RowRelay relay_;
  std::atomic<int64_t> rows_{0};
  std::atomic<bool> misread_{false};
  std::mutex mutex_;
  std::unordered_map<std::string, Sighting> sightings_;
};

}  // namespace
}  // namespace json

std::unique_ptr<Source> open_json(const Spec& spec, const Inputs& inputs, const Context& context) {
  return std::make_unique<json::JsonSource>(spec, inputs, context);
}

}  // namespace sunbear
