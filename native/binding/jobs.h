#pragma once

#include <napi.h>

#include <functional>
#include <memory>
#include <unordered_map>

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
};

/// Runs jobs off one JavaScript thread's event loop, and reports back on it.
class Jobs {
 public:
  using Describe = std::function<Napi::Value(Napi::Env, Outcome)>;

  Jobs(Napi::Env env, Describe describe);

  /// Calls `done(error, outcome)` later. Returns the job's id.
  int64_t start(std::shared_ptr<Job> job, Napi::Function done);

  /// Null once the job has reported.
  Signals* signals(int64_t id) const;

 private:
  struct Mailbox;
  struct Running {
    std::shared_ptr<Job> job;
    Napi::FunctionReference done;
  };

  void report(Napi::Env env, int64_t id);

  Describe describe_;
  std::shared_ptr<Mailbox> mailbox_;
  std::unordered_map<int64_t, Running> running_;
  int64_t next_id_ = 0;
};

}  // namespace sunbear
