#pragma once

#include <optional>

#include "cuda/functions.h"

namespace sunbear::gpu {

/// Cells that may not have been computed yet. Functions of them are fused into one kernel, which
/// runs when the cells are asked for and keeps all between in each thread's registers.
class Expression {
 public:
  using Ptr = std::shared_ptr<Expression>;

  static Ptr of(Column column);
  static Ptr literal(Type type, const Spec& value);
  static Ptr range(int64_t first, int64_t step, int64_t length);
  /// One cell, `length` times.
  static Ptr fill(const Ptr& cell, int64_t length);
  /// An argument of one cell is repeated.
  static Ptr call(const Spec& call, std::vector<Ptr> arguments);

  int64_t length() const { return length_; }
  const Column& column();

 private:
  Expression(Step step, int64_t length, bool nullable, std::vector<Ptr> arguments = {});

  /// Appends the steps that are not among those of `emitted`, and gives the last one's register.
  uint8_t emit(std::vector<Step>& steps, std::vector<const Expression*>& emitted) const;
  /// No fewer than it takes.
  int steps() const { return column_ ? 1 : steps_; }

  Step step_;
  int64_t length_;
  bool nullable_;
  std::vector<Ptr> arguments_;
  int steps_ = 1;
  std::optional<Column> column_;
};

}  // namespace sunbear::gpu
