#pragma once

#include <memory>
#include <optional>

#include "stage/program.h"
#include "stage/source.h"

namespace sunbear {

/// A source and its program, from which a sink pulls morsels on as many threads as it likes.
class Pipeline {
 public:
  Pipeline(std::unique_ptr<Source> source, Program program, const Inputs& inputs,
           const Context& context);

  const Context& context() const { return context_; }
  const Inputs& inputs() const { return inputs_; }
  const Source& source() const { return *source_; }

  int64_t morsels() const { return source_->morsels(); }
  size_t outputs() const { return program_.outputs(); }
  int64_t width(size_t output) const { return program_.width(output); }

  /// Call it once for each morsel; as one task of `parallel_for` unless the source knows its rows.
  Batch run(int64_t morsel);

  /// The first morsel, for a sink to plan by. `run(0)` still returns it.
  const Batch& peek();

  /// An output's column, if it is in memory already.
  const Column* stored(size_t output) const;

  /// The number of rows that reach the sink, if that is known without running.
  std::optional<int64_t> rows() const {
    return program_.filters() ? std::nullopt : source_->rows();
  }

  std::optional<Bounds> bounds(size_t output) const { return program_.bounds(output, *source_); }
  const Column* origin(size_t output) const { return program_.origin(output, *source_); }

 private:
  std::unique_ptr<Source> source_;
  Program program_;
  const Inputs& inputs_;
  const Context& context_;
  std::optional<Batch> first_;
};

}  // namespace sunbear
