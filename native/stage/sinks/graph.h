#pragma once

#include "stage/sinks/sinks.h"

/// The passes over a graph's edges. lib/engine/graph.ts says what each takes and gives.
namespace sunbear {

Outcome earliest_sink(Pipeline& pipeline, const Spec& sink);
Outcome inflow_sink(Pipeline& pipeline, const Spec& sink);
Outcome shared_sink(Pipeline& pipeline, const Spec& sink);

}  // namespace sunbear
