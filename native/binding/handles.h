#pragma once

#include <napi.h>

#include <unordered_map>

#include "stage/inputs.h"

namespace sunbear {

/// What one JavaScript thread holds. A handle is a plain object with an `id`, watched by a weak
/// reference. Finalizers would not do: they wait for the event loop, which a script never reaches.
class Handles {
 public:
  Napi::Object hold(Napi::Env env, Resident value);

  const Resident& get(Napi::Value id) const;
  const Column& column(Napi::Value id) const;

  void release(Napi::Value id) { held_.erase(id.As<Napi::Number>().Int64Value()); }

  /// Frees what the garbage collector has let go of, and returns its ids.
  Napi::Array sweep(Napi::Env env);

 private:
  struct Held {
    Resident value;
    Napi::ObjectReference handle;
  };

  std::unordered_map<int64_t, Held> held_;
  int64_t next_id_ = 0;
};

}  // namespace sunbear
