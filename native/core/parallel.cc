#include "core/parallel.h"

#include <chrono>
#include <condition_variable>
#include <exception>
#include <list>
#include <mutex>
#include <system_error>
#include <thread>

#include "core/budget.h"
#include "core/buffer.h"
#include "core/failed_tasks.h"
#include "core/turns.h"
#include "platform/platform.h"

namespace sunbear {
namespace {

using Lock = std::unique_lock<std::mutex>;

/// Waits, at first without sleeping. A stage is several loops in quick succession, and waking a
/// thread for each would cost more than some of them take. `done` is also called without the lock.
template <class Done>
void await(std::condition_variable& signal, Lock& lock, Done done) {
  lock.unlock();
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::microseconds(200);
  while (!done() && std::chrono::steady_clock::now() < deadline) std::this_thread::yield();
  lock.lock();
  signal.wait(lock, done);
}

class Job;

/// A task that is running, and the one that called its `parallel_for`.
struct Running {
  const Job& job;
  int64_t index;
  const Running* outer;
};
thread_local const Running* running = nullptr;

class Job {
 public:
  Job(const Context& context, int64_t count, const std::function<void(int64_t)>& task)
      : context_(context), count_(count), task_(task) {}

  /// Runs the next task, if there is one.
  bool step() {
    const int64_t index = next_.fetch_add(1, std::memory_order_relaxed);
    if (index >= count_) return false;
    const Running own{*this, index, outer_};
    const Running* const before = std::exchange(running, &own);
    try {
      const Ceiling ceiling(ceiling_);
      task_(index);
      // Checked afterwards: a task that was claimed must run, since later ones may wait for it.
      context_.check_cancelled();
    } catch (...) {
      next_.store(count_, std::memory_order_relaxed);
      const std::lock_guard lock(failure_mutex_);
      if (index < failed_index_) {
        failure_ = std::current_exception();
        failed_index_ = index;
      }
    }
    running = before;
    return true;
  }

  bool failed_before(int64_t index) const { return failed_index_ < index; }

  /// The caller's share.
  void lead() {
    while (step()) turns::pass();
  }

  bool wants_help() const {
    return helpers < context_.threads - 1 && next_.load(std::memory_order_relaxed) < count_;
  }

  bool is_nested() const { return outer_ != nullptr; }

  /// Whether it is part of one of `other`'s tasks, at any depth.
  bool is_within(const Job& other) const {
    const Running* task = outer_;
    while (task && &task->job != &other) task = task->outer;
    return task != nullptr;
  }

  void rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
  }

  /// Changed under the pool's mutex.
  std::atomic<int> helpers{0};

 private:
  const Context& context_;
  const int64_t count_;
  const std::function<void(int64_t)>& task_;
  const int64_t ceiling_ = Ceiling::current();
  const Running* const outer_ = running;
  std::atomic<int64_t> next_{0};
  std::mutex failure_mutex_;
  std::exception_ptr failure_;
  std::atomic<int64_t> failed_index_{INT64_MAX};
};

class Pool {
 public:
  /// Leaked, with detached threads: joining them at exit would hang on a job in flight.
  static Pool& instance() {
    static Pool* pool = new Pool;
    return *pool;
  }

  void run(Job& job, int helpers) {
    Lock lock(mutex_);
    grow(helpers);
    jobs_.push_back(&job);
    ++open_jobs_;
    ++jobs_posted_;
    lock.unlock();
    helpers_.notify_all();
    if (job.is_nested()) leaders_.notify_all();

    job.lead();

    lock.lock();
    jobs_.remove(&job);
    --open_jobs_;
    // The last tasks may run loops of their own. Helping with any other could delay this job.
    while (job.helpers > 0) {
      if (help(lock, [&](const Job& other) { return other.is_within(job); })) continue;
      await(leaders_, lock,
            [&, seen = jobs_posted_.load()] { return job.helpers == 0 || jobs_posted_ != seen; });
    }
  }

 private:
  void grow(int threads) {
    try {
      for (; threads_ < threads; ++threads_) platform::start_thread([this] { serve(); });
    } catch (const std::system_error&) {
      // The system has no more threads to give. Callers run their own tasks, so jobs still finish.
    }
  }

  [[noreturn]] void serve() {
    Lock lock(mutex_);
    for (;;) {
      if (help(lock, [](const Job&) { return true; })) continue;
      await(helpers_, lock, [this, seen = jobs_posted_.load()] { return jobs_posted_ != seen; });
    }
  }

  /// Runs tasks of the next job that wants help and is `eligible`. False if there is none.
  template <class Eligible>
  bool help(Lock& lock, Eligible eligible) {
    const auto found = std::ranges::find_if(
        jobs_, [&](const Job* job) { return job->wants_help() && eligible(*job); });
    if (found == jobs_.end()) return false;
    Job& job = **found;
    jobs_.splice(jobs_.end(), jobs_, found);
    ++job.helpers;
    lock.unlock();
    {
      const LocalBuffers buffers;
      // Beside other jobs, each gets one task in its turn.
      while (job.step() && open_jobs_.load(std::memory_order_relaxed) <= 1) {
      }
    }
    lock.lock();
    if (--job.helpers == 0) leaders_.notify_all();
    return true;
  }

  std::mutex mutex_;
  /// Where the pool's threads sleep, and where callers wait for their job's last tasks.
  std::condition_variable helpers_;
  std::condition_variable leaders_;
  std::list<Job*> jobs_;
  std::atomic<int> open_jobs_{0};
  std::atomic<uint64_t> jobs_posted_{0};
  int threads_ = 0;
};

}  // namespace

bool follows_a_failed_task() {
  const Running* task = running;
  while (task && !task->job.failed_before(task->index)) task = task->outer;
  return task != nullptr;
}

void parallel_for(const Context& context, int64_t count, const std::function<void(int64_t)>& task) {
  const LocalBuffers buffers;
  Job job(context, count, task);
  if (context.threads > 1 && count > 1) {
    Pool::instance().run(job, context.threads - 1);
  } else {
    job.lead();
  }
  job.rethrow();
}

}  // namespace sunbear
