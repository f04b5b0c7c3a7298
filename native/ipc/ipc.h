#pragma once

#include "stage/sinks/sinks.h"

/// Arrow's IPC format. TypeScript reads and writes the schema, and finds the messages; the bodies
/// of batches are read and written here. lib/engine/ipc.ts describes both specs.
namespace sunbear {

std::unique_ptr<Source> open_ipc(const Spec& spec, const Inputs& inputs, const Context& context);
Outcome ipc_sink(Pipeline& pipeline, const Spec& sink);

std::unique_ptr<Source> open_parts(const Spec& spec, const Inputs& inputs, const Context& context);
Outcome parts_sink(Pipeline& pipeline, const Spec& sink);

}  // namespace sunbear
