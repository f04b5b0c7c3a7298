#pragma once

#include "cuda/launch.h"

/// Running totals that restart. Thrust's own scan joins its tiles in the order that they finish, so
/// floats would round differently from run to run. Here the tree depends on the length alone.
namespace sunbear::gpu {

/// A `State` can `merge` a later one, and is empty when it is made.
template <class State>
struct Run {
  State state;
  /// Whether all that came before is forgotten.
  bool restarts = false;

  ON_DEVICE void append(const Run& later) {
    if (later.restarts)
      *this = later;
    else
      state.merge(later.state);
  }
};

/// Items that one thread takes in turn: a cache line of doubles.
constexpr int64_t kStrip = 16;

/// Replaces each run by the total of those before it.
template <class State>
void scan_before(const Vector<Run<State>>& items) {
  const int64_t count = items.size(), strips = (count + kStrip - 1) / kStrip;
  const Vector<Run<State>> totals(strips > 1 ? strips : 0);
  const Span<Run<State>> item = items.span(), total = totals.span();
  launch(totals.size(), [=] ON_DEVICE(int64_t strip) {
    Run<State> run;
    for (int64_t i = strip * kStrip; i < count && i < (strip + 1) * kStrip; ++i)
      run.append(item[i]);
    total[strip] = run;
  });
  if (strips > 1) scan_before(totals);
  launch(strips, [=] ON_DEVICE(int64_t strip) {
    Run<State> run;
    if (!total.empty()) run = total[strip];
    for (int64_t i = strip * kStrip; i < count && i < (strip + 1) * kStrip; ++i) {
      const Run<State> next = item[i];
      item[i] = run;
      run.append(next);
    }
  });
}

/// Calls `items.write(i, state)` with the total of `items.read` up to and including `i`.
template <class Items>
void scan(int64_t count, Items items) {
  using State = typename Items::State;
  const Vector<Run<State>> totals((count + kStrip - 1) / kStrip);
  const Span<Run<State>> total = totals.span();
  launch(totals.size(), [=] ON_DEVICE(int64_t strip) {
    Run<State> run;
    for (int64_t i = strip * kStrip; i < count && i < (strip + 1) * kStrip; ++i)
      run.append(items.read(i));
    total[strip] = run;
  });
  scan_before(totals);
  launch(totals.size(), [=] ON_DEVICE(int64_t strip) {
    Run<State> run = total[strip];
    for (int64_t i = strip * kStrip; i < count && i < (strip + 1) * kStrip; ++i) {
      run.append(items.read(i));
      items.write(i, run.state);
    }
  });
}

}  // namespace sunbear::gpu
