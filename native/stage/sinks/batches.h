#pragma once

#include "stage/pipeline.h"
#include "stage/stage.h"

namespace sunbear {

/// Sends the outputs through the job's channel, in parts that end once they have so many `morsels`
/// or `bytes`. No part is empty.
Outcome batches_sink(Pipeline& pipeline, const Spec& sink);

}  // namespace sunbear
