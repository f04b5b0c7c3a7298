#pragma once

#include <napi.h>

#include <functional>
#include <memory>
#include <unordered_map>

#include "core/turns.h"
#include "io/channel.h"
#include "stage/stage.h"

namespace sunbear {

/// A stage with all that it needs, so that it can outlive the JavaScript that asked for it.
struct Job {
  Spec stage;
  Inputs inputs;
  Context context;
  Signals signals;
  Outcome outcome;
  std::exception_ptr failure;
  Channel channel;
  /// Whether it ended without having begun.
  bool dropped = false;
};

/// Runs jobs off one JavaScript thread's event loop, and reports back on it.
class Jobs {
 public:
  using Describe = std::function<Napi::Value(Napi::Env, Outcome)>;

  Jobs(Napi::Env env, Describe describe);

  /// Calls `done(error, outcome)` later, and before that `receive(part)` for each part that the job
  /// sends. Returns the job's id.
  int64_t start(std::shared_ptr<Job> job, Napi::Function done, Napi::Function receive);

  /// Null once the job has reported.
  const Signals* signals(int64_t id) const;

  /// Lets a job send its next part; or, with `cancel`, has it stop. It may have reported already.
  void resume(Napi::Env env, int64_t id, bool cancel);

 private:
  struct Mailbox;
  struct Running {
    std::shared_ptr<Job> job;
    Napi::FunctionReference done;
    Napi::FunctionReference receive;
    /// JavaScript has a part, and may never ask for another; so the process need not wait.
    bool paused = false;
    std::shared_ptr<turns::Ticket> ticket;
    /// One on this thread, which comes before any of the job's own.
    std::exception_ptr failure;

    void cancel() const {
      job->signals.cancelled = true;
      job->channel.close();
      turns::hurry(*ticket);
    }
  };

  void keep_loop_alive(Napi::Env env) const;
  /// Empty if there is no memory for it, which is then the failure of `running`.
  Napi::Value describe(Napi::Env env, Running& running, Outcome outcome) const;
  void hand_over(Napi::Env env, int64_t id);
  void report(Napi::Env env, int64_t id);

  Describe describe_;
  std::shared_ptr<Mailbox> mailbox_;
  std::unordered_map<int64_t, Running> running_;
  int64_t next_id_ = 0;
};

}  // namespace sunbear
