#pragma once

#include <vector>

#include "core/context.h"
#include "core/spec.h"
#include "stage/inputs.h"

namespace sunbear {

struct Outcome {
  int64_t rows = 0;
  std::vector<Resident> results;
  /// What the sink has to say besides.
  Spec sink_report;
  Spec source_report;
};

/// Runs a stage, as lib/engine/stage.ts defines it. Whatever the data, it returns or throws.
Outcome run_stage(const Spec& stage, const Inputs& inputs, const Context& context);

}  // namespace sunbear
