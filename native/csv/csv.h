#pragma once

#include "stage/pipeline.h"
#include "stage/stage.h"

/// CSV as the source of a stage, and as its sink. lib/engine/csv.ts says what each takes and gives.
namespace sunbear {

std::unique_ptr<Source> open_csv(const Spec& spec, const Inputs& inputs, const Context& context);

std::unique_ptr<Source> open_rewritten(const Spec& spec, const Inputs& inputs,
                                       const Context& context);

Outcome csv_sink(Pipeline& pipeline, const Spec& sink);

}  // namespace sunbear
