// A window function over spilled columns, a block of rows at a time. Each block borrows the rows
// around it that its results depend on, or starts from the state that the last one left.
// On a cluster the columns are one `part` of longer ones, with a halo of rows on each side.
#include <ranges>

#include "core/parallel.h"
#include "spill/column.h"
#include "spill/spill.h"
#include "stage/sinks/window.h"
#include "text/parse_number.h"

namespace sunbear {
namespace {

/// Rows from `begin` up to `end`, which may lie beyond the column.
struct Reach {
  int64_t begin;
  int64_t end;
};

class BlockWindow {
 public:
  BlockWindow(Pipeline& pipeline, const Spec& sink)
      : sink_(sink), window_(sink["window"]), context_(pipeline.context()) {
    for (const Spec& slot : sink["columns"].list())
      arguments_.push_back(spilled_input(pipeline.inputs(), slot));
    expect(!arguments_.empty() && !window_["partitioned"].flag(), "cells, and no partitions");
    rows_ = arguments_[0]->rows();
    const Spec& part = sink["part"];
    if (window_["fn"].text() == "search") {
      const Spec& ends = part.is_null() ? sink["columns"].list()[0] : part["ends"];
      const auto keys = spilled_input(pipeline.inputs(), ends);
      place_.falling = keys->rows() > 0 && key_at(*keys, 0) > key_at(*keys, keys->rows() - 1);
    }
    if (part.is_null()) {
      own_ = {0, rows_};
      return;
    }
    own_ = {part["first"].count(), part["first"].count() + part["rows"].count()};
    expect(own_.end <= rows_, "a part within its halo");
    unseen_before_ = part["before"].count();
    unseen_after_ = part["after"].count();
    for (const Spec& byte : part["states"].list()) place_.states.push_back(byte.count());
    place_.folds_only = part["foldsOnly"].flag() && carries();
  }

  Outcome run() {
    const int64_t size = sink_["blockRows"].count();
    expect(size > 0, "rows in a block");
    const int64_t width = arguments_[0]->width();
    SpilledColumn result(window_["type"].type(), width);
    if (context_.signals) context_.signals->morsels = rows_;
    for (Reach block{own_.begin, std::min(own_.begin + size, own_.end)}; block.begin < own_.end;) {
      const Reach reach = reach_of(block);
      if (passes_halo(reach)) return outcome({result.type(), width}, true);
      const int64_t first = std::clamp<int64_t>(reach.begin, 0, block.begin);
      const int64_t end = std::clamp(reach.end, block.end, rows_);
      // No block is smaller than what it borrows, so that no row is read more than a few times.
      const int64_t borrowed = end - first - (block.end - block.begin);
      if (borrowed > block.end - block.begin && block.end < own_.end) {
        block.end = std::min(block.begin + 2 * borrowed, own_.end);
        continue;
      }
      const Column cells = compute({first, end - first});
      if (!place_.folds_only)
        write(cells.slice(block.begin - first, block.end - block.begin), result);
      if (context_.signals) context_.signals->morsels_done = block.end;
      block = {block.end, std::min(block.end + size, own_.end)};
    }
    return outcome(std::move(result), false);
  }

 private:
  /// What a block needs besides its own rows.
  std::string_view needs() const {
    const std::string& fn = window_["fn"].text();
    if (window_["across"].flag() || fn == "position") return "nothing";
    if (carries()) return "state";
    return carries_state(window_) || window_["expanding"].flag() ? "everything" : "neighbours";
  }

  bool passes_halo(Reach reach) const {
    return needs() == "neighbours" &&
           ((reach.begin <= 0 && unseen_before_ > 0) || (reach.end >= rows_ && unseen_after_ > 0));
  }

  Outcome outcome(SpilledColumn result, bool lacks_halo) const {
    Spec::List state;
    if (place_.folds_only) {
      for (const uint8_t byte : place_.states) state.emplace_back(static_cast<double>(byte));
    }
    const int64_t rows = result.rows();
    return {rows,
            {std::make_shared<const SpilledColumn>(std::move(result))},
            Spec(Spec::Record{{"needs", Spec(std::string(needs()))},
                              {"lacksHalo", Spec(lacks_halo)},
                              {"state", Spec(std::move(state))}})};
  }

  Reach reach_of(Reach block) const {
    const std::string& fn = window_["fn"].text();
    if (window_["across"].flag()) return block;
    if (fn == "shift") {
      const int64_t periods = window_["periods"].integer();
      return {block.begin - periods, block.end - periods};
    }
    if (fn == "fill") {
      const int64_t limit = window_["limit"].integer_or(rows_);
      return window_["backward"].flag() ? Reach{block.begin, present_after(block.end, limit)}
                                        : Reach{present_before(block.begin, limit), block.end};
    }
    if (fn == "interpolate")
      return {present_before(block.begin, rows_), present_after(block.end, rows_)};
    if (fn == "search") return searched_from(block);
    if (fn == "position" || carries()) return block;
    return fn == "rolling" ? extent_of(block) : Reach{0, block.end};
  }

  /// A state is that of one column, and must not point into a block's text.
  bool carries() const {
    if (arguments_[0]->width() > 1 || arguments_[0]->type() == Type::Text) return false;
    return carries_state(window_);
  }

  Reach extent_of(Reach block) const {
    Bounds distances;
    size_t varying = arguments_.size();
    for (const char* end : {"to", "from"}) {
      if (!window_[end].is_null()) {
        distances = distances | Bounds{window_[end].integer(), window_[end].integer()};
        continue;
      }
      expect(varying > 1 && arguments_[varying - 1]->type() == Type::Int64, "an extent");
      const Column given = load(*arguments_[--varying], {block.begin, block.end - block.begin});
      distances = distances | *given.bounds();
    }
    return {block.begin + std::clamp(distances.min, -rows_, rows_),
            block.end + std::clamp(distances.max, -rows_, rows_)};
  }

  /// Whether each column of the first argument has a cell present in some rows.
  bool has_present(int64_t first, int64_t end) const {
    const SpilledColumn& column = *arguments_[0];
    const Array cells = counted(column.read({first, end - first}));
    std::vector<bool> found(column.width());
    for (int64_t i = 0; i < cells.length; ++i) {
      if (cells.is_valid(i)) found[i % column.width()] = true;
    }
    return std::ranges::count(found, false) == 0;
  }

  /// A row far enough back that there are present cells between it and `row`.
  int64_t present_before(int64_t row, int64_t limit) const {
    int64_t distance = 1;
    while (distance < std::min(row, limit) && !has_present(row - distance, row)) distance *= 4;
    return row - distance;
  }

  int64_t present_after(int64_t row, int64_t limit) const {
    int64_t distance = 1;
    while (distance < std::min(rows_ - row, limit) && !has_present(row, row + distance))
      distance *= 4;
    return row + distance;
  }

  /// The rows that a search from `block` ends among, and the one that its first key must follow.
  Reach searched_from(Reach block) const {
    const std::optional<int64_t> offset = text::parse_int64(window_["offset"].text());
    expect(offset.has_value(), "an offset");
    const int64_t flip = -int64_t{place_.falling};
    const auto found_from = [&](int64_t row) {
      const __int128 target = __int128{key_at(*arguments_[0], row) ^ flip} + *offset;
      return *std::ranges::partition_point(std::views::iota(int64_t{0}, rows_), [&](int64_t at) {
        return (key_at(*arguments_[0], at) ^ flip) < target;
      });
    };
    return {std::min(block.begin - 1, found_from(block.begin)), found_from(block.end - 1)};
  }

  static int64_t key_at(const SpilledColumn& keys, int64_t row) {
    expect(keys.type() == Type::Int64, "int64 keys");
    return keys.read({row, 1}).at<int64_t>(0);
  }

  Column load(const SpilledColumn& column, RowRange range) const {
    const int64_t size = divide_up(context_.chunk_rows, column.width());
    std::vector<Array> chunks(divide_up(range.count, size));
    parallel_ranges(context_, range.count, size, [&](int64_t begin, int64_t end) {
      chunks[begin / size] = sealed(column.read({range.first + begin, end - begin}));
    });
    return Column(column.type(), std::move(chunks), column.width());
  }

  Column compute(RowRange range) {
    std::vector<Column> cells;
    for (const auto& argument : arguments_) cells.push_back(load(*argument, range));
    place_.before = unseen_before_ + range.first;
    place_.after = unseen_after_ + rows_ - range.first - range.count;
    if (!carries()) place_.states.clear();
    return compute_window(std::move(cells), window_, context_,
                          window_["across"].flag() ? nullptr : &place_);
  }

  void write(const Column& cells, SpilledColumn& result) const {
    std::vector<std::shared_ptr<const spill::Chunk>> chunks(cells.chunks().size());
    expect(cells.type() == result.type() && cells.width() == result.width(), "the window's type");
    if (sink_["folder"].is_null()) {
      for (const Array& chunk : cells.chunks()) result.append(chunk);
      return;
    }
    parallel_for(context_, chunks.size(), [&](int64_t c) {
      chunks[c] = std::make_shared<spill::Chunk>(cells.chunks()[c], sink_["folder"].text());
    });
    for (auto& chunk : chunks) result.append(std::move(chunk));
  }

  const Spec& sink_;
  const Spec& window_;
  const Context& context_;
  std::vector<std::shared_ptr<const SpilledColumn>> arguments_;
  int64_t rows_;
  /// The rows to compute, and how many lie beyond the arguments.
  Reach own_;
  int64_t unseen_before_ = 0;
  int64_t unseen_after_ = 0;
  WindowPlace place_;
};

}  // namespace

Outcome blocks_sink(Pipeline& pipeline, const Spec& sink) {
  return BlockWindow(pipeline, sink).run();
}

}  // namespace sunbear
