#pragma once

#include "stage/sinks/sinks.h"

/// The index of some polygons. lib/engine/stage.ts says what it takes and gives.
namespace sunbear {

Outcome regions_sink(Pipeline& pipeline, const Spec& sink);

}  // namespace sunbear
