#include "core/turns.h"

#include "platform/platform.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <list>
#include <mutex>
#include <utility>

namespace sunbear::turns {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

/// The least that a turn lasts.
constexpr auto kSlice = 2ms;
/// Work that has given way lets new work go first for this long, and then no longer.
constexpr auto kCourtesy = 100ms;
/// Turns beyond the number of threads, so that short work seldom waits even for a task to end.
constexpr int kSpareTurns = 2;
/// Work that has begun holds a thread and its memory, even while it waits.
constexpr int kMostBegun = 64;
constexpr auto kIdleLife = 1s;

/// A ticket is in exactly one, and moves by `splice`, so that nothing allocates once it is in.
using Queue = std::list<std::shared_ptr<Ticket>>;

}  // namespace

struct Ticket {
  std::function<void()> run;
  std::function<void()> drop;
  Clock::time_point due;
  Queue* queue = nullptr;
  Queue::iterator place;
  bool hurried = false;
  std::condition_variable moved;
};

namespace {

thread_local Ticket* own = nullptr;
thread_local Clock::time_point turn_began;

class Rota {
 public:
  /// Leaked, as the pool is.
  static Rota& instance() {
    static Rota* rota = new Rota;
    return *rota;
  }

  void submit(const std::shared_ptr<Ticket>& ticket, int threads) {
    const std::lock_guard lock(mutex_);
    turns_ = threads + kSpareTurns;
    ticket->place = fresh_.insert(fresh_.end(), ticket);
    ticket->queue = &fresh_;
    dispatch();
  }

  void hurry(Ticket& ticket) {
    const std::lock_guard lock(mutex_);
    ticket.hurried = true;
    if (ticket.queue == &fresh_) drop(ticket);
    if (ticket.queue == &waiting_) move(ticket, running_);
  }

  bool contended() const { return contended_.load(std::memory_order_relaxed); }

  void leave(Ticket& ticket) {
    const std::lock_guard lock(mutex_);
    move(ticket, away_);
    dispatch();
  }

  /// Returns when it is the ticket's turn again.
  void rejoin(Ticket& ticket, Clock::time_point due) {
    std::unique_lock lock(mutex_);
    ticket.due = due;
    move(ticket, ticket.hurried ? running_ : waiting_);
    dispatch();
    ticket.moved.wait(lock, [&] { return ticket.queue == &running_; });
    turn_began = Clock::now();
  }

 private:
  void move(Ticket& ticket, Queue& to) {
    const auto is_later = [&](const auto& other) { return other->due > ticket.due; };
    to.splice(&to == &waiting_ ? std::ranges::find_if(to, is_later) : to.end(), *ticket.queue,
              ticket.place);
    ticket.queue = &to;
    ticket.moved.notify_one();
  }

  void remove(Ticket& ticket) { std::exchange(ticket.queue, nullptr)->erase(ticket.place); }

  void drop(Ticket& ticket) {
    ticket.run = nullptr;
    std::exchange(ticket.drop, nullptr)();
    remove(ticket);
  }

  /// Gives out the turns that are free, to whatever is due first.
  void dispatch() {
    for (int taken; (taken = std::ssize(running_) + std::ssize(starting_)) < turns_;) {
      const bool has_room = taken + std::ssize(waiting_) < kMostBegun + turns_;
      if (!fresh_.empty() && has_room &&
          (waiting_.empty() || fresh_.front()->due < waiting_.front()->due)) {
        begin(*fresh_.front());
      } else if (!waiting_.empty()) {
        move(*waiting_.front(), running_);
      } else {
        break;
      }
    }
    contended_ = !fresh_.empty() || !waiting_.empty();
  }

  void begin(Ticket& ticket) {
    if (idle_ == std::ssize(starting_)) {
      try {
        platform::start_thread([this] { serve(); });
      } catch (const std::exception&) {
        return drop(ticket);
      }
      ++idle_;
    }
    move(ticket, starting_);
    work_.notify_one();
  }

  void serve() {
    std::unique_lock lock(mutex_);
    while (work_.wait_for(lock, kIdleLife, [&] { return !starting_.empty(); })) {
      --idle_;
      own = starting_.front().get();
      move(*own, running_);
      lock.unlock();
      turn_began = Clock::now();
      own->drop = nullptr;
      std::exchange(own->run, nullptr)();
      lock.lock();
      remove(*own);
      ++idle_;
      dispatch();
    }
    --idle_;
  }

  std::mutex mutex_;
  std::condition_variable work_;
  /// Not begun; given a turn, and about to have a thread; in its turn; between turns; in recess.
  Queue fresh_, starting_, running_, waiting_, away_;
  int turns_ = 1;
  int idle_ = 0;
  std::atomic<bool> contended_{false};
};

}  // namespace

std::shared_ptr<Ticket> submit(int threads, std::function<void()> run, std::function<void()> drop) {
  const auto ticket = std::make_shared<Ticket>();
  ticket->run = std::move(run);
  ticket->drop = std::move(drop);
  ticket->due = Clock::now();
  Rota::instance().submit(ticket, threads);
  return ticket;
}

void hurry(Ticket& ticket) { Rota::instance().hurry(ticket); }

void pass() {
  if (!own || !Rota::instance().contended()) return;
  const auto now = Clock::now();
  if (now - turn_began >= kSlice) Rota::instance().rejoin(*own, now + kCourtesy);
}

Recess::Recess() {
  if (own) Rota::instance().leave(*own);
}

Recess::~Recess() {
  if (own) Rota::instance().rejoin(*own, Clock::now());
}

}  // namespace sunbear::turns
