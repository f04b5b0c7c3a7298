#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/context.h"
#include "core/spec.h"
#include "kernels/gatherer.h"
#include "stage/inputs.h"
#include "stage/source.h"

namespace sunbear {

struct Function;

/// The fused steps of a stage: straight-line code that takes one morsel from its source to its
/// sink. Instruction `i` writes register `i`, and each register is freed after its last use, so the
/// next instruction gets a buffer that is still in the cache. lib/engine/stage.ts lists them.
class Program {
 public:
  /// Also prepares what all morsels share, such as the columns to gather from.
  Program(const Spec& stage, const Source& source, const Inputs& inputs, const Context& context);

  /// The outputs for one morsel. Any number of threads may call this.
  Batch run(const Batch& morsel) const;

  size_t outputs() const { return outputs_.size(); }
  int64_t width(size_t output) const { return outputs_[output].width; }

  /// The source's field that an output is, unchanged and unfiltered.
  std::optional<size_t> field(size_t output) const;

  /// Bounds on an output in all morsels, if its cells come from a column in memory.
  std::optional<Bounds> bounds(size_t output, const Source& source) const;

  /// The source's column in memory, of which an output is some of the rows.
  const Column* origin(size_t output, const Source& source) const;

  bool filters() const { return selection_.has_value(); }

 private:
  enum class Op { Read, Literal, Range, Fill, Select, Filter, Gather, Match, Call };

  struct Instruction {
    Op op;
    const Spec* spec;
    std::vector<size_t> arguments;
    std::vector<size_t> last_uses;
    int64_t width;
    Array constant;
    Gatherer gatherer;
    /// Of the column that is gathered from.
    std::optional<Bounds> bounds;
    const KeyIndex* index = nullptr;
    const Function* function = nullptr;
  };

  struct Output {
    size_t reg;
    int64_t width;
  };

  struct Registers;

  Instruction decode(const Spec& spec, const Source& source, const Inputs& inputs,
                     const Context& context) const;
  const Instruction& unfiltered(size_t output) const;
  size_t earlier_register(const Spec& spec) const;
  void execute(size_t at, const Batch& morsel, Registers& registers) const;

  std::vector<Instruction> code_;
  std::vector<Output> outputs_;
  /// The last filter's register, which says how many rows reach the sink.
  std::optional<size_t> selection_;
};

}  // namespace sunbear
