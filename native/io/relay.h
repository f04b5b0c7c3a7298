#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <optional>

#include "core/failed_tasks.h"

namespace sunbear {

/// Hands a state from each morsel to the next, in order, while the rest of their work overlaps.
template <class State>
class Relay {
 public:
  explicit Relay(State first) : state_(first) {}

  /// One morsel's place in the queue. If it is dropped untaken, as by an error, no later turn
  /// comes.
  class Ticket {
   public:
    Ticket(Relay& relay, int64_t morsel) : relay_(relay), morsel_(morsel) {}
    Ticket(const Ticket&) = delete;
    Ticket& operator=(const Ticket&) = delete;
    ~Ticket() {
      if (!taken_) relay_.announce([&] { relay_.broken_ = std::min(relay_.broken_, morsel_); });
    }

    /// Waits for the morsel before, and lets `update` change the state. Gives the state as it was,
    /// or nothing if an earlier morsel has failed.
    template <class Update>
    std::optional<State> take(Update update) {
      {
        std::unique_lock lock(relay_.mutex_);
        while (relay_.next_ != morsel_) {
          if (relay_.broken_ < morsel_ || follows_a_failed_task()) return {};
          // A task that fails before it has a ticket wakes nobody.
          relay_.moved_.wait_for(lock, std::chrono::milliseconds(10));
        }
      }
      const State before = relay_.state_;
      update(relay_.state_);
      taken_ = true;
      relay_.announce([&] { ++relay_.next_; });
      return before;
    }

   private:
    Relay& relay_;
    const int64_t morsel_;
    bool taken_ = false;
  };

  /// Once every turn has been taken.
  const State& last() const { return state_; }

 private:
  template <class Change>
  void announce(Change change) {
    const std::lock_guard lock(mutex_);
    change();
    moved_.notify_all();
  }

  std::mutex mutex_;
  std::condition_variable moved_;
  int64_t next_ = 0;
  int64_t broken_ = INT64_MAX;
  State state_;
};

}  // namespace sunbear
