#pragma once

#include "stage/pipeline.h"
#include "stage/stage.h"

namespace sunbear {

/// lib/engine/shapes.ts says what it takes and gives.
Outcome shapes_sink(Pipeline& pipeline, const Spec& sink);

}  // namespace sunbear
