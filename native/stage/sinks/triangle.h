#pragma once

#include "stage/sinks/sinks.h"

/// The pass of a QR decomposition. lib/engine/stage.ts says what it takes and gives.
namespace sunbear {

Outcome triangle_sink(Pipeline& pipeline, const Spec& sink);

}  // namespace sunbear
