#pragma once

#include "stage/sinks/sinks.h"

/// The sinks that fit models. lib/engine/learning.ts says what each takes and gives.
namespace sunbear {

Outcome dbscan_sink(Pipeline& pipeline, const Spec& sink);
Outcome itemsets_sink(Pipeline& pipeline, const Spec& sink);
Outcome seeds_sink(Pipeline& pipeline, const Spec& sink);
Outcome totals_sink(Pipeline& pipeline, const Spec& sink);
Outcome tree_sink(Pipeline& pipeline, const Spec& sink);

}  // namespace sunbear
