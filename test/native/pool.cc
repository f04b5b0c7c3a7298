// The thread pool, buffers, and the hand-offs between morsels, for ThreadSanitizer to watch.
// .ci/sanitizers builds and runs it.
#include <cstdio>
#include <cstdlib>
#include <latch>
#include <thread>

#include "core/pages.h"
#include "core/parallel.h"
#include "io/channel.h"
#include "io/outlet.h"
#include "io/relay.h"

namespace sunbear {
namespace {

constexpr int kTasks = 200;
constexpr Context kContext{.threads = 4};

thread_local bool starved = false;

/// The message that `work` fails with; empty if it does not.
template <class Work>
std::string failure_of(Work work) {
  try {
    work();
    return {};
  } catch (const std::exception& error) {
    return error.what();
  }
}

bool runs_each_task_once() {
  std::vector<int> runs(kTasks * 4);
  parallel_for(kContext, kTasks, [&](int64_t i) {
    parallel_for(kContext, 4, [&](int64_t j) { ++runs[4 * i + j]; });
  });
  return std::ranges::count(runs, 1) == std::ssize(runs);
}

/// The inner loop needs two threads, and hangs without them. The pool must have only one so far.
void helps_with_a_helpers_loop() {
  constexpr Context kPair{.threads = 2};
  const auto caller = std::this_thread::get_id();
  std::latch outer(2), inner(2);
  parallel_for(kPair, 2, [&](int64_t) {
    outer.arrive_and_wait();
    if (std::this_thread::get_id() == caller) return;
    // Long enough for the caller to fall asleep.
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    parallel_for(kPair, 2, [&](int64_t) { inner.arrive_and_wait(); });
  });
}

bool throws_the_earliest_error() {
  const auto task = [](int64_t i) {
    if (i >= 50) fail(Error::Kind::Value, std::to_string(i));
  };
  return failure_of([&] { parallel_for(kContext, kTasks, task); }) == "50";
}

bool stops_when_cancelled() {
  Signals signals;
  std::jthread canceller([&] { signals.cancelled = true; });
  const Context context{.threads = 4, .signals = &signals};
  return !failure_of([&] { parallel_for(context, INT64_MAX / 2, [](int64_t) {}); }).empty();
}

/// Buffers of all three sizes are made by one thread, and read and freed by others.
bool shares_buffers() {
  constexpr size_t kSizes[] = {40, 900, 20'000, 300'000};
  std::vector<Buffer> owners(kTasks);
  parallel_for(kContext, kTasks / 2, [&](int64_t i) {
    owners[2 * i] = owners[2 * i + 1] = Buffer::filled(i == 0 ? 3 << 20 : kSizes[i % 4], i);
  });
  std::atomic<int> right{0};
  parallel_for(kContext, kTasks, [&](int64_t i) {
    right += std::exchange(owners[i], {}).as<uint8_t>()[39] == i / 2;
    Buffer::filled(kSizes[i % 3], 0xff);
    pages::decay();
  });
  return right == kTasks;
}

bool frees_with_no_memory_to_spare() {
  Buffer large = Buffer::allocate(3 << 20);
  starved = true;
  large = {};
  starved = false;
  return !large;
}

bool takes_turns_in_order() {
  Relay<int64_t> relay(0);
  std::atomic<int> right{0};
  parallel_for(kContext, kTasks, [&](int64_t i) {
    right += Relay<int64_t>::Ticket(relay, i).take([](int64_t& next) { ++next; }) == i;
  });
  return right == kTasks && relay.last() == kTasks;
}

template <bool kHasTicket>
bool waits_for_no_failed_task() {
  Relay<int64_t> relay(0);
  const auto task = [&](int64_t i) {
    std::optional<Relay<int64_t>::Ticket> ticket;
    if (kHasTicket || i != 20) ticket.emplace(relay, i);
    if (i == 20) {
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
      fail(Error::Kind::Memory, "first");
    }
    if (!ticket->take([](int64_t&) {})) fail(Error::Kind::Abort, "later");
  };
  return failure_of([&] { parallel_for(kContext, kTasks, task); }) == "first";
}

/// A job writes to a stream, and this thread takes the parts as JavaScript would.
bool streams_in_order() {
  constexpr int64_t kPiece = 9000;
  Channel channel;
  std::atomic<int> announced{0};
  std::atomic<bool> done{false};
  Outcome rest;
  std::jthread job([&] {
    channel.attach([&] { ++announced; });
    Outlet outlet(Spec(Spec::Record{{"stream", Spec(true)}, {"offset", Spec(0.0)}}), kContext);
    outlet.write_each(kTasks,
                      [](int64_t i) { return Pieces{{Buffer::filled(kPiece, i), kPiece}}; });
    rest = std::move(outlet).finish(0);
    done = true;
  });
  int right = 0;
  const auto receive = [&](const Outcome& part) {
    for (const Array& piece : std::get<Column>(part.results[0]).chunks())
      right += piece.data<uint8_t>()[kPiece - 1] == right;
  };
  for (int taken = 0; !done || taken < announced; std::this_thread::yield()) {
    if (taken == announced) continue;
    ++taken;
    receive(channel.take());
    channel.resume();
  }
  receive(rest);
  return right == kTasks;
}

constexpr struct {
  const char* name;
  bool (*holds)();
} kTests[] = {
    {"runs each task once", runs_each_task_once},
    {"throws the earliest error", throws_the_earliest_error},
    {"stops when cancelled", stops_when_cancelled},
    {"shares buffers", shares_buffers},
    {"frees with no memory to spare", frees_with_no_memory_to_spare},
    {"takes turns in order", takes_turns_in_order},
    {"waits for no task that failed with its ticket", waits_for_no_failed_task<true>},
    {"waits for no task that failed before its ticket", waits_for_no_failed_task<false>},
    {"streams in order", streams_in_order},
};

}  // namespace
}  // namespace sunbear

void* operator new(size_t bytes) {
  if (sunbear::starved) throw std::bad_alloc();
  return std::malloc(bytes);
}
void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, size_t) noexcept { std::free(block); }

/// Three callers share the pool, as concurrent queries do.
int main() {
  sunbear::helps_with_a_helpers_loop();
  std::atomic<int> failures{0};
  const auto run_all = [&] {
    for (int round = 0; round < 10; ++round) {
      for (const auto& [name, holds] : sunbear::kTests) {
        if (holds()) continue;
        std::printf("failed: %s\n", name);
        ++failures;
      }
    }
  };
  {
    const std::jthread callers[] = {std::jthread(run_all), std::jthread(run_all),
                                    std::jthread(run_all)};
  }
  return failures > 0 || sunbear::Buffer::live_bytes() != 0;
}
