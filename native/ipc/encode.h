#pragma once

#include <span>

#include "core/spec.h"
#include "ipc/message.h"

namespace sunbear::ipc {

/// Adds a column to a batch. Its spec, and those of any arrays inside it, are taken from the front
/// of `specs`. Nothing that a missing cell happens to hold is written.
void encode(Message& message, std::span<const Spec>& specs, const Array& cells);

}  // namespace sunbear::ipc
