#pragma once

#include "stage/stage.h"

namespace sunbear {

/// Does what `stage["device"]` names: see lib/engine/cuda.ts. If the device refuses, there are no
/// results, and the sink's report says why.
Outcome run_with_device(const Spec& stage, const Inputs& inputs, const Context& context);

}  // namespace sunbear
