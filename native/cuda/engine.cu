// The addon: one `device::Engine`, which the main addon drives, and what it found of a GPU.
#include <node_api.h>

#include <algorithm>
#include <cstdio>

#include "cuda/stage.h"

namespace sunbear::gpu {
namespace {

using device::Status;

/// Cells in a pinned block: up to eight bytes each, and then their validity.
constexpr int64_t kBlock = backend::kPinnedBytes / 9;
static_assert(kBlock % 64 == 0);

template <class Work>
Status guarded(const std::atomic<bool>* cancelled, Work work) noexcept {
  Status status;
  try {
    const Call call(cancelled);
    work();
  } catch (const Declined&) {
    status.code = Status::Code::Declined;
  } catch (const Full&) {
    status.code = Status::Code::Full;
  } catch (const std::exception& error) {
    status.code = cancelled && *cancelled ? Status::Code::Aborted : Status::Code::Failed;
    std::snprintf(status.message, sizeof status.message, "%s", error.what());
  }
  return status;
}

void hand_over(device::Value value, device::Results& results) {
  auto* held = new device::Value(std::move(value));
  results.add(held, std::get_if<Column>(&held->held));
}

/// One block of a column on its way through pinned memory. Neighbours take different halves of it.
struct Block {
  Column part;
  int64_t first;
  int half;
  uint8_t* values;
  uint8_t* valid;

  /// Waits until its half is not being copied.
  Block(const Column& column, int64_t first)
      : part(column.slice(first, std::min(kBlock, column.length - first))),
        first(first),
        half(first / kBlock % 2),
        values(backend::await_pinned(Call::stream(), half)),
        valid(column.nullable ? values + 8 * kBlock : nullptr) {}

  void show(device::Blocks& visitor) const {
    if (!visitor.visit(first, part.length, values, valid)) fail(Error::Kind::Abort, "stopped");
  }

  void copy_in() const {
    backend::Stream* stream = Call::stream();
    backend::copy_in(part.values.address(), values, part.values.size(), stream);
    if (valid) backend::copy_in(part.valid.address(), valid, part.length, stream);
    backend::mark_pinned(stream, half);
  }

  void copy_out() const {
    backend::Stream* stream = Call::stream();
    backend::copy_out(values, part.values.address(), part.values.size(), stream);
    if (valid) backend::copy_out(valid, part.valid.address(), part.length, stream);
    backend::mark_pinned(stream, half);
  }
};

struct Engine final : device::Engine {
  Status upload(const device::Layout& layout, device::Blocks& source,
                device::Results& results) noexcept override {
    return guarded(nullptr, [&] {
      const Column column = Column::allocate(layout);
      for (int64_t first = 0; first < column.length; first += kBlock) {
        const Block block(column, first);
        block.show(source);
        block.copy_in();
      }
      finish_call();
      hand_over({column}, results);
    });
  }

  Status download(const device::Value* value, device::Blocks& target) noexcept override {
    return guarded(nullptr, [&] {
      const Column& column = std::get<Column>(value->held);
      for (int64_t first = -kBlock; first < column.length; first += kBlock) {
        if (first + kBlock < column.length) Block(column, first + kBlock).copy_out();
        if (first >= 0) Block(column, first).show(target);
      }
    });
  }

  Status run(const device::Request& request, device::Results& results) noexcept override {
    return guarded(request.cancelled, [&] {
      Outcome outcome = run_sink(request, run_program(request));
      finish_call();
      results.rows = outcome.rows;
      results.unique = outcome.unique;
      for (device::Value& result : outcome.results) hand_over(std::move(result), results);
    });
  }

  Status keys_of(const device::Value* table, device::Results& results) noexcept override {
    return guarded(nullptr, [&] {
      for (const Column& key : std::get<KeyTable>(table->held).keys) hand_over({key}, results);
    });
  }

  void release(device::Value* value) noexcept override { delete value; }
  void set_limit(int64_t bytes) noexcept override { set_memory_limit(bytes); }
};

}  // namespace
}  // namespace sunbear::gpu

// lib/engine/cuda.ts documents the exports.
NAPI_MODULE_INIT() {
  using namespace sunbear;
  static device::Engine* const shared = new gpu::Engine;
  constexpr napi_type_tag kTag{device::kTag[0], device::kTag[1]};
  const gpu::backend::Survey survey = gpu::backend::survey();
  napi_value engine, status, detail, memory;
  const bool failed =
      napi_create_external(env, shared, nullptr, nullptr, &engine) ||
      napi_type_tag_object(env, engine, &kTag) ||
      napi_create_string_utf8(env, survey.status, NAPI_AUTO_LENGTH, &status) ||
      napi_create_string_utf8(env, survey.detail.c_str(), NAPI_AUTO_LENGTH, &detail) ||
      napi_create_int64(env, survey.memory, &memory) ||
      napi_set_named_property(env, exports, "engine", engine) ||
      napi_set_named_property(env, exports, "status", status) ||
      napi_set_named_property(env, exports, "detail", detail) ||
      napi_set_named_property(env, exports, "memory", memory);
  if (failed) napi_throw_error(env, nullptr, "sunbear's CUDA addon could not start");
  return exports;
}
