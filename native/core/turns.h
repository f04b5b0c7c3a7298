#pragma once

#include <functional>
#include <memory>

/// Shares the processor among awaited stages. However many there are, only a few run at once, each
/// on a thread of its own; a long one gives way between morsels, and a new one goes ahead of it.
namespace sunbear::turns {

struct Ticket;

/// Calls `run` on another thread when its turn comes. If it is hurried before that, or the system
/// has no thread for it, `drop` is called instead, on any thread. Neither may throw.
std::shared_ptr<Ticket> submit(int threads, std::function<void()> run, std::function<void()> drop);

/// For work that has been cancelled: from now on it waits for no turn.
void hurry(Ticket& ticket);

/// Lets others run first, if the calling thread has had its share. Nothing, unless it has a turn.
void pass();

/// While one exists, its thread has no turn: it is waiting for something else.
class Recess {
 public:
  Recess();
  ~Recess();
  Recess(const Recess&) = delete;
  Recess& operator=(const Recess&) = delete;
};

}  // namespace sunbear::turns
