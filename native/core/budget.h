#pragma once

#include <cstdint>
#include <limits>
#include <stdexcept>
#include <utility>

namespace sunbear {

/// A stage wanted more than its ceiling. The planner answers with a partitioned plan.
struct OverBudget : std::runtime_error {
  OverBudget() : std::runtime_error("the stage is over its memory budget") {}
};

/// While one exists, its thread throws OverBudget rather than take pages that would bring the
/// process's buffers above `bytes`. `parallel_for` hands it on to the threads that help.
class Ceiling {
 public:
  static constexpr int64_t kNone = std::numeric_limits<int64_t>::max();

  explicit Ceiling(int64_t bytes) : outer_(std::exchange(current_, bytes)) {}
  ~Ceiling() { current_ = outer_; }
  Ceiling(const Ceiling&) = delete;
  Ceiling& operator=(const Ceiling&) = delete;

  static int64_t current() { return current_; }

 private:
  static inline thread_local int64_t current_ = kNone;
  int64_t outer_;
};

}  // namespace sunbear
