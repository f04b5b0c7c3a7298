#include "binding/jobs.h"

#include <algorithm>
#include <mutex>

#include "binding/data.h"

namespace sunbear {
namespace {

std::exception_ptr failure_to_begin(const Job& job) {
  try {
    job.context.check_cancelled();
    fail(Error::Kind::Memory, "the system has no thread to spare for this query");
  } catch (...) {
    return std::current_exception();
  }
}

}  // namespace

/// A worker may be terminated in mid-job, which destroys the function; so it is closed first.
struct Jobs::Mailbox {
  std::mutex mutex;
  bool open = true;
  napi_threadsafe_function function = nullptr;

  /// A message is a job's id, and then a bit that is set for a part and clear for the job's end.
  void post(int64_t id, bool is_part) {
    void* message = reinterpret_cast<void*>(id << 1 | is_part);
    const std::lock_guard lock(mutex);
    if (open) napi_call_threadsafe_function(function, message, napi_tsfn_nonblocking);
  }
};

Jobs::Jobs(Napi::Env env, Describe describe)
    : describe_(std::move(describe)), mailbox_(std::make_shared<Mailbox>()) {
  const auto deliver = [](napi_env env, napi_value, void* jobs, void* data) {
    if (!env) return;
    try {
      const auto message = reinterpret_cast<int64_t>(data);
      if (message & 1)
        static_cast<Jobs*>(jobs)->hand_over(env, message >> 1);
      else
        static_cast<Jobs*>(jobs)->report(env, message >> 1);
    } catch (const Napi::Error&) {
      // The callback only settles a promise, so this is a thread that is being terminated.
    }
  };
  const napi_status status =
      napi_create_threadsafe_function(env, nullptr, nullptr, Napi::String::New(env, "sunbear"), 0,
                                      1, nullptr, nullptr, this, deliver, &mailbox_->function);
  if (status != napi_ok) throw Napi::Error::New(env);
  napi_unref_threadsafe_function(env, mailbox_->function);
  // Hooks run in reverse order, so this one runs before the function's own.
  env.AddCleanupHook([this] {
    for (const auto& [id, running] : running_) running.cancel();
    const std::lock_guard lock(mailbox_->mutex);
    mailbox_->open = false;
  });
}

int64_t Jobs::start(std::shared_ptr<Job> job, Napi::Function done, Napi::Function receive) {
  const int64_t id = next_id_++;
  job->context.signals = &job->signals;
  auto run = [job, id, mailbox = mailbox_]() mutable {
    try {
      job->context.check_cancelled();
      job->channel.attach([id, mailbox] { mailbox->post(id, true); });
      job->outcome = run_stage(job->stage, job->inputs, job->context);
    } catch (...) {
      job->failure = std::current_exception();
    }
    job->inputs = Inputs({});
    job.reset();
    mailbox->post(id, false);
  };
  auto drop = [job, id, mailbox = mailbox_]() mutable {
    job->dropped = true;
    job.reset();
    mailbox->post(id, false);
  };
  Running& running = running_[id] = {job, Napi::Persistent(done), Napi::Persistent(receive)};
  try {
    // Not on one of libuv's four threads, which file and DNS calls are waiting for.
    running.ticket = turns::submit(job->context.threads, std::move(run), std::move(drop));
  } catch (...) {
    running_.erase(id);
    throw;
  }
  keep_loop_alive(done.Env());
  return id;
}

const Signals* Jobs::signals(int64_t id) const {
  const auto found = running_.find(id);
  return found == running_.end() ? nullptr : &found->second.job->signals;
}

void Jobs::resume(Napi::Env env, int64_t id, bool cancel) {
  const auto found = running_.find(id);
  if (found == running_.end()) return;
  Running& running = found->second;
  if (cancel) running.cancel();
  running.job->channel.resume();
  running.paused = false;
  keep_loop_alive(env);
}

void Jobs::keep_loop_alive(Napi::Env env) const {
  if (std::ranges::all_of(running_, [](const auto& entry) { return entry.second.paused; }))
    napi_unref_threadsafe_function(env, mailbox_->function);
  else
    napi_ref_threadsafe_function(env, mailbox_->function);
}

Napi::Value Jobs::describe(Napi::Env env, Running& running, Outcome outcome) const {
  try {
    return describe_(env, std::move(outcome));
  } catch (const std::bad_alloc&) {
    running.failure = std::current_exception();
    return {};
  }
}

void Jobs::hand_over(Napi::Env env, int64_t id) {
  Running& running = running_.at(id);
  Outcome part = running.job->channel.take();
  if (running.job->signals.cancelled) return;
  const Napi::Value described = describe(env, running, std::move(part));
  if (described.IsEmpty()) return running.cancel();
  running.paused = true;
  keep_loop_alive(env);
  running.receive.Call({described});
}

void Jobs::report(Napi::Env env, int64_t id) {
  Running running = std::move(running_.extract(id).mapped());
  keep_loop_alive(env);
  Job& job = *running.job;
  if (job.dropped) job.failure = failure_to_begin(job);
  if (!running.failure) running.failure = job.failure;
  const Napi::Value outcome =
      running.failure ? Napi::Value() : describe(env, running, std::move(job.outcome));
  if (running.failure)
    running.done.Call({to_error(env, running.failure).Value()});
  else
    running.done.Call({env.Null(), outcome});
}

}  // namespace sunbear
