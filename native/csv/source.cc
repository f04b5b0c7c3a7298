// A morsel is the rows that start within one range of bytes. Quotes hide where the first of them
// starts, which is why they are found through a `RowRelay`.
#include <atomic>
#include <deque>

#include "core/parallel.h"
#include "csv/column_parser.h"
#include "csv/csv.h"
#include "csv/respelling.h"
#include "csv/row_relay.h"
#include "csv/trials.h"

namespace sunbear {
namespace csv {
namespace {

/// A column that is wanted.
struct Field {
  int64_t column;
  /// Null if only the evidence is wanted.
  const Reading* reading;
  const Missing* missing;
  /// What is missing when other readings are tried.
  const Missing* missing_in_trials;
  /// A bit for each of the source's readings that no value has ruled out. Values that `reading`
  /// takes may not have been tried with the rest.
  std::atomic<uint32_t> candidates;
};

/// Where the first row starts: at `start` or, with `guess`, at what seems to be the next line.
int64_t start_of(const Spec& spec, const Input& input) {
  const int64_t start = std::min(spec["start"].count(), input.size());
  if (!spec["guess"].flag() || start == 0) return start;
  std::string text(std::min<int64_t>(input.size() - start + 1, 1 << 16), '\0');
  input.read(start - 1, text.size(), text.data());
  return start - 1 + std::max<size_t>(1, guess_line_start(text, spec["separator"].text()[0]));
}

/// Where the table ends: before any last lines that hold nothing but separators.
int64_t end_of_table(const Input& input, int64_t start, char separator) {
  char block[4096];
  int64_t end = input.size();
  for (int64_t stop = input.size(); stop > start;) {
    const int64_t count = std::min<int64_t>(sizeof block, stop - start);
    stop -= count;
    input.read(stop, count, block);
    for (int64_t i = count - 1; i >= 0; --i) {
      if (block[i] == '\n' || block[i] == '\r')
        end = stop + i;
      else if (block[i] != separator)
        return end;
    }
  }
  return start;
}

class CsvSource final : public Source {
 public:
  CsvSource(const Spec& spec, const Inputs& inputs, const Context& context)
      : input_(spec, inputs),
        start_(start_of(spec, input_)),
        reports_foreign_(spec["reportForeign"].flag()),
        reports_skipped_(spec["reportSkipped"].flag()),
        locates_(spec["locate"].flag()),
        respelling_(spec),
        trials_(spec["readings"], readings()),
        relay_(start_, spec["limit"].integer_or(kNever)) {
    const std::string& separator = spec["separator"].text();
    expect(separator.size() == 1 && separator.find_first_of("\"\r\n") != 0, "a separator");
    const bool partial = spec["partial"].flag();
    layout_ = {{separator[0], spec["spaced"].flag()},
               spec["columns"].count(),
               partial ? input_.size() : end_of_table(input_, start_, separator[0]),
               partial,
               spec["skipBadLines"].flag()};
    stop_ = std::clamp(spec["stop"].integer_or(kNever), start_, layout_.end);
    expect(layout_.columns > 0 && layout_.columns <= kMaxPosition, "a table");
    // A little under a chunk of rows, so that later stages seldom have to cut one in two.
    const int64_t row_bytes = std::clamp<int64_t>(spec["rowBytes"].count(), 2, 120);
    morsel_bytes_ = std::clamp<int64_t>(context.chunk_rows, 1, 1 << 20) * row_bytes * 15 / 16;
    choose_fields(spec);
  }

  int64_t morsels() const override {
    return std::max<int64_t>(1, divide_up(stop_ - start_, morsel_bytes_));
  }

  Batch read(int64_t index) override {
    RowRelay::Leg leg(relay_, index);
    if (!leg.is_needed()) return nothing();
    // The byte before the range says whether a row starts with it.
    const int64_t begin = start_ + index * morsel_bytes_;
    Morsel morsel(input_, layout_, begin - (index > 0), std::min(begin + morsel_bytes_, stop_));
    const std::optional<RowRelay::Share> share = leg.split(morsel);
    if (!share) return nothing();
    const auto [first_row, rows, wanted] = *share;
    if (locates_) {
      rows_ += morsel.rows();
      return nothing();
    }

    morsel.check(wanted);
    if (const std::optional<int64_t> offset = morsel.find_foreign_byte(rows)) {
      if (!reports_foreign_) {
        input_.reject(*offset, "expected UTF-8, found other bytes. Pass the file's { encoding }.");
      }
      for (int64_t first = foreign_; *offset < first;)
        foreign_.compare_exchange_weak(first, *offset);
    }
    if (foreign_ != kNever) return nothing();
    rows_ += rows;
    note_skipped(morsel.skipped(), wanted);
    return parse(morsel, first_row, rows);
  }

  Spec report() const override {
    Spec::List candidates;
    for (const Field& field : fields_)
      candidates.emplace_back(static_cast<double>(field.candidates));
    const int64_t line =
        reports_skipped_ && skipped_ > 0 ? input_.caret_at(first_skipped_).line : 0;
    return Spec(
        Spec::Record{{"skipped", Spec(static_cast<double>(skipped_))},
                     {"firstSkipped", Spec(static_cast<double>(line))},
                     {"start", Spec(static_cast<double>(start_))},
                     {"next", Spec(static_cast<double>(relay_.next_start()))},
                     {"rows", Spec(static_cast<double>(rows_))},
                     {"foreign", foreign_ == kNever ? Spec() : Spec(static_cast<double>(foreign_))},
                     {"candidates", Spec(std::move(candidates))}});
  }

 private:
  void choose_fields(const Spec& spec) {
    for (const Spec& spellings : spec["missing"].list()) missing_.emplace_back(spellings);
    const auto missing = [&](const Spec& place) {
      expect(place.count() < std::ssize(missing_), "a list of missing values");
      return &missing_[place.count()];
    };
    for (const Spec& field : spec["fields"].list()) {
      expect(field["column"].count() < layout_.columns, "a column of the table");
      const Spec& reading = field["reading"];
      fields_.emplace_back(field["column"].count(),
                           reading.is_null() ? nullptr : &reading.choose(readings()),
                           missing(field["missing"]), missing(field["missingInTrials"]),
                           field["candidates"].count() & trials_.all());
    }
  }

  void note_skipped(std::span<const Morsel::Skipped> rows, int64_t wanted) {
    for (const auto [before, offset] : rows) {
      if (before >= wanted) break;
      ++skipped_;
      for (int64_t first = first_skipped_; offset < first;)
        first_skipped_.compare_exchange_weak(first, offset);
    }
  }

  Batch nothing() const {
    Batch batch;
    for (const Field& field : fields_) {
      batch.columns.push_back(Array::missing(field.reading ? field.reading->type : Type::Bool, 0));
    }
    return batch;
  }

  Batch parse(Morsel& morsel, int64_t first_row, int64_t rows) {
    std::vector<std::unique_ptr<ColumnParser>> parsers;
    for (const Field& field : fields_) {
      const Reading* reading = field.reading;
      const auto make = reading && reading->type == Type::Text ? text_parser : value_parser;
      parsers.push_back(reading ? make(*reading, *field.missing, rows) : nullptr);
    }
    std::string_view tile[kTileRows];
    Respelling::Scratch scratch;
    const int64_t share = divide_up(kTileRows, std::max<int64_t>(1, fields_.size()));
    for (int64_t first = 0; first < rows; first += kTileRows) {
      const std::span cells(tile, std::min(kTileRows, rows - first));
      for (size_t f = 0; f < fields_.size(); ++f) {
        // Columns are read with a stride that the processor does not follow, so each fetches a
        // share of the next tile.
        morsel.prefetch(first + kTileRows + f * share, share);
        morsel.cells(fields_[f].column, first, cells);
        if (parsers[f] &&
            parsers[f]->append(respelling_.apply(*fields_[f].reading, cells, scratch)))
          continue;
        parsers[f].reset();
        misread_ = true;
        try_readings(fields_[f], cells, scratch);
      }
    }
    // The query will be planned again. The scan goes on only to find all that is wrong at once.
    if (misread_ || rows == 0) return nothing();
    Batch batch{first_row, rows};
    for (const auto& parser : parsers) batch.columns.push_back(parser->finish());
    return batch;
  }

  void try_readings(Field& field, Cells cells, Respelling::Scratch& scratch) const {
    field.candidates &= trials_.passing(field.candidates, [&](const Reading& reading) {
      const auto is_taken = [&](std::string_view value) {
        return field.missing_in_trials->contains(value) || reading.parse(value);
      };
      return std::ranges::all_of(respelling_.apply(reading, cells, scratch), is_taken);
    });
  }

  const Input input_;
  const int64_t start_;
  const bool reports_foreign_;
  const bool reports_skipped_;
  /// Rows are only found and counted, and none is judged.
  const bool locates_;
  const Respelling respelling_;
  Layout layout_;
  /// Rows that start here or later are not read.
  int64_t stop_;
  int64_t morsel_bytes_;
  const Trials<Reading> trials_;
  std::vector<Missing> missing_;
  std::deque<Field> fields_;

  RowRelay relay_;
  std::atomic<int64_t> rows_{0};
  std::atomic<bool> misread_{false};
  /// The offset of the first byte that is not UTF-8.
  std::atomic<int64_t> foreign_{kNever};
  std::atomic<int64_t> skipped_{0};
  std::atomic<int64_t> first_skipped_{kNever};
};

}  // namespace
}  // namespace csv

std::unique_ptr<Source> open_csv(const Spec& spec, const Inputs& inputs, const Context& context) {
  return std::make_unique<csv::CsvSource>(spec, inputs, context);
}

}  // namespace sunbear
