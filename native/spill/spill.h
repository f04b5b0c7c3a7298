#pragma once

#include <memory>

#include "stage/pipeline.h"
#include "stage/stage.h"

/// The source and the sinks that partitioned plans are made of. lib/engine/spill.ts describes them.
namespace sunbear {

/// Like `open_memory`, for columns that may be spilled.
std::unique_ptr<Source> open_spilled(const Spec& spec, const Inputs& inputs, const Context&);

Outcome spill_sink(Pipeline& pipeline, const Spec& sink);
Outcome scatter_sink(Pipeline& pipeline, const Spec& sink);
Outcome fold_sink(Pipeline& pipeline, const Spec& sink);
Outcome splice_sink(Pipeline& pipeline, const Spec& sink);
Outcome blocks_sink(Pipeline& pipeline, const Spec& sink);

/// An input that is a column, in memory or not.
std::shared_ptr<const SpilledColumn> spilled_input(const Inputs& inputs, const Spec& slot);

}  // namespace sunbear
