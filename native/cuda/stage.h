#pragma once

#include <variant>

#include "cuda/key_table.h"

namespace sunbear {

struct device::Value {
  std::variant<gpu::Column, gpu::KeyTable> held;
};

namespace gpu {

struct Outcome {
  int64_t rows = 0;
  std::vector<device::Value> results;
  bool unique = false;
};

/// The input in a slot, which must be a `T`.
template <class T>
const T& input(const device::Request& request, const Spec& slot) {
  const device::Value* value =
      slot.count() < std::ssize(request.inputs) ? request.inputs[slot.count()] : nullptr;
  const T* held = value ? std::get_if<T>(&value->held) : nullptr;
  expect(held != nullptr, "an input of the right kind");
  return *held;
}

/// What a stage's program gives its sink.
struct Outputs {
  int64_t rows;
  std::vector<Column> columns;
};

/// All the rows go through each instruction at once, and not a morsel at a time.
Outputs run_program(const device::Request& request);

Outcome run_sink(const device::Request& request, Outputs outputs);

}  // namespace gpu
}  // namespace sunbear
