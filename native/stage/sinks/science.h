#pragma once

#include "stage/sinks/sinks.h"

/// The passes of linear algebra, graphs and maps. lib/engine/science.ts says what each gives.
namespace sunbear {

Outcome inflow_sink(Pipeline& pipeline, const Spec& sink);
Outcome regions_sink(Pipeline& pipeline, const Spec& sink);
Outcome triangle_sink(Pipeline& pipeline, const Spec& sink);

}  // namespace sunbear
