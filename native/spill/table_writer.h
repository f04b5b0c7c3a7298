#pragma once

#include <memory>
#include <string>
#include <vector>

#include "spill/column.h"
#include "stage/stage.h"

namespace sunbear::spill {

/// Columns on their way to disk, each as some lists of chunks that will follow one another.
/// Threads may write to different lists at once. With no folder, the chunks stay in memory.
class TableWriter {
 public:
  TableWriter(const Spec& sink, int64_t lists) : folder_(sink["folder"]), lists_(lists) {}

  void add_column(Type type, int64_t width) {
    columns_.push_back({std::make_shared<SpilledColumn>(type, width), std::vector<List>(lists_)});
  }

  size_t columns() const { return columns_.size(); }
  int64_t width(size_t column) const { return columns_[column].result->width(); }

  void write(size_t column, int64_t list, const Array& cells) {
    Pending& pending = columns_[column];
    expect(cells.type == pending.result->type(), "chunks of one type");
    if (cells.length == 0) return;
    if (folder_.is_null())
      pending.lists[list].emplace_back(cells);
    else
      pending.lists[list].emplace_back(std::make_shared<const Chunk>(cells, folder_.text()));
  }

  Outcome finish(int64_t rows) && {
    Outcome outcome{rows};
    for (Pending& pending : columns_) {
      for (List& list : pending.lists) {
        for (auto& chunk : list)
          std::visit([&](auto& cells) { pending.result->append(std::move(cells)); }, chunk);
      }
      outcome.results.emplace_back(std::move(pending.result));
    }
    return outcome;
  }

 private:
  using List = std::vector<std::variant<Array, std::shared_ptr<const Chunk>>>;

  struct Pending {
    std::shared_ptr<SpilledColumn> result;
    std::vector<List> lists;
  };

  const Spec& folder_;
  const int64_t lists_;
  std::vector<Pending> columns_;
};

}  // namespace sunbear::spill
