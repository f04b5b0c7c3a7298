#pragma once

#include "stage/pipeline.h"
#include "stage/stage.h"

/// JSON as the source of a stage, and as its sink. lib/engine/json.ts says what each takes and
/// gives.
namespace sunbear {

std::unique_ptr<Source> open_json(const Spec& spec, const Inputs& inputs, const Context& context);

Outcome json_sink(Pipeline& pipeline, const Spec& sink);

}  // namespace sunbear
