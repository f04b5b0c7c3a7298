// Makes allocations fail, for test/engine/failed-allocations.test.ts. CMake's FAULTS option links
// this in, and has the linker send the addon's allocations through it. No other build has it.
#include <napi.h>

#include <atomic>
#include <chrono>
#include <new>
#include <thread>

#include "core/buffer.h"

namespace {

/// Allocations are counted on all threads, and those from `first` up to `end` fail.
std::atomic<int64_t> count{0}, first{0}, end{0};
std::atomic<int64_t> live_blocks{0};

void attempt() {
  const int64_t number = count++;
  if (number < first || number >= end) return;
  // Gives other threads the time to start waiting for this one.
  if (number == first) std::this_thread::sleep_for(std::chrono::microseconds(200));
  throw std::bad_alloc();
}

void* counted(void* block) {
  ++live_blocks;
  return block;
}

/// `(first, howMany)`. Returns how many allocations there were since the last call.
Napi::Value fail_allocations(const Napi::CallbackInfo& call) {
  first = call[0].ToNumber().Int64Value();
  end = first + call[1].ToNumber().Int64Value();
  return Napi::Number::New(call.Env(), count.exchange(0));
}

Napi::Value count_blocks(const Napi::CallbackInfo& call) {
  return Napi::Number::New(call.Env(), live_blocks);
}

}  // namespace

// The names are those of operator new and delete, and of Buffer::allocate.
extern "C" {

void* __real__Znwm(size_t);
void* __wrap__Znwm(size_t bytes) {
  attempt();
  return counted(__real__Znwm(bytes));
}

void* __real__ZnwmRKSt9nothrow_t(size_t, const std::nothrow_t&);
void* __wrap__ZnwmRKSt9nothrow_t(size_t bytes, const std::nothrow_t& tag) {
  return counted(__real__ZnwmRKSt9nothrow_t(bytes, tag));
}

void* __real__Znam(size_t);
void* __wrap__Znam(size_t bytes) {
  attempt();
  return __real__Znam(bytes);
}

void __real__ZdlPv(void*);
void __wrap__ZdlPv(void* block) {
  live_blocks -= block != nullptr;
  __real__ZdlPv(block);
}
void __wrap__ZdlPvm(void* block, size_t) { __wrap__ZdlPv(block); }

sunbear::Buffer __real__ZN7sunbear6Buffer8allocateEm(size_t);
sunbear::Buffer __wrap__ZN7sunbear6Buffer8allocateEm(size_t bytes) {
  attempt();
  return __real__ZN7sunbear6Buffer8allocateEm(bytes);
}

/// The addon's own entry, which this build renames.
napi_value register_addon(napi_env env, napi_value exports);

NAPI_MODULE_EXPORT napi_value napi_register_module_v1(napi_env env, napi_value exports) {
  Napi::Object addon(env, register_addon(env, exports));
  addon["failAllocations"] = Napi::Function::New<fail_allocations>(env);
  addon["liveBlocks"] = Napi::Function::New<count_blocks>(env);
  return addon;
}
}
