#pragma once

#include "stage/pipeline.h"
#include "stage/stage.h"

/// lib/engine/parquet-sink.ts says what it takes and gives.
namespace sunbear {

Outcome parquet_sink(Pipeline& pipeline, const Spec& sink);

}  // namespace sunbear
