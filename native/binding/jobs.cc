#include "binding/jobs.h"

#include <mutex>
#include <thread>

#include "binding/data.h"

namespace sunbear {

/// A worker may be terminated in mid-job, which destroys the function; so it is closed first.
struct Jobs::Mailbox {
  std::mutex mutex;
  bool open = true;
  napi_threadsafe_function function = nullptr;

  void post(int64_t id) {
    const std::lock_guard lock(mutex);
    if (open)
      napi_call_threadsafe_function(function, reinterpret_cast<void*>(id), napi_tsfn_nonblocking);
  }
};

Jobs::Jobs(Napi::Env env, Describe describe)
    : describe_(std::move(describe)), mailbox_(std::make_shared<Mailbox>()) {
  const auto deliver = [](napi_env env, napi_value, void* jobs, void* id) {
    if (!env) return;
    try {
      static_cast<Jobs*>(jobs)->report(env, reinterpret_cast<int64_t>(id));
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
    const std::lock_guard lock(mailbox_->mutex);
    mailbox_->open = false;
    for (const auto& [id, running] : running_) running.job->signals.cancelled = true;
  });
}

int64_t Jobs::start(std::shared_ptr<Job> job, Napi::Function done) {
  const int64_t id = next_id_++;
  Running running{job, Napi::Persistent(done)};
  job->context.signals = &job->signals;
  // Its own thread, not one of libuv's four, which file and DNS calls are waiting for.
  std::thread([job, id, mailbox = mailbox_]() mutable {
    try {
      job->outcome = run_stage(job->stage, job->inputs, job->context);
    } catch (...) {
      job->failure = std::current_exception();
    }
    job->inputs = Inputs({});
    job.reset();
    mailbox->post(id);
  }).detach();
  if (running_.empty()) napi_ref_threadsafe_function(done.Env(), mailbox_->function);
  running_.emplace(id, std::move(running));
  return id;
}

Signals* Jobs::signals(int64_t id) const {
  const auto found = running_.find(id);
  return found == running_.end() ? nullptr : &found->second.job->signals;
}

void Jobs::report(Napi::Env env, int64_t id) {
  const Running running = std::move(running_.extract(id).mapped());
  if (running_.empty()) napi_unref_threadsafe_function(env, mailbox_->function);
  Job& job = *running.job;
  if (job.failure)
    running.done.Call({to_error(env, job.failure).Value()});
  else
    running.done.Call({env.Null(), describe_(env, std::move(job.outcome))});
}

}  // namespace sunbear
