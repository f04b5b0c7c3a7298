#pragma once

#include <vector>

#include "stage/pipeline.h"
#include "stage/stage.h"

/// A sink drains a pipeline. lib/engine/stage.ts says what each takes and gives.
namespace sunbear {

struct Table {
  int64_t rows = 0;
  std::vector<Column> columns;

  Outcome outcome() && { return {rows, {columns.begin(), columns.end()}}; }
};

/// Every output, in order. One that is in memory already is shared.
Table collect(Pipeline& pipeline);

/// Every output as one array, for kernels that need random access. None is a block.
std::vector<Array> collect_contiguous(Pipeline& pipeline);

Outcome aggregate_sink(Pipeline& pipeline, const Spec& sink);
Outcome collect_sink(Pipeline& pipeline, const Spec& sink);
Outcome gram_sink(Pipeline& pipeline, const Spec& sink);
Outcome group_sink(Pipeline& pipeline, const Spec& sink);
Outcome head_sink(Pipeline& pipeline, const Spec& sink);
Outcome index_sink(Pipeline& pipeline, const Spec& sink);
Outcome leaders_sink(Pipeline& pipeline, const Spec& sink);
Outcome isna_sink(Pipeline& pipeline, const Spec& sink);
Outcome pairs_sink(Pipeline& pipeline, const Spec& sink);
Outcome pairwise_sink(Pipeline& pipeline, const Spec& sink);
Outcome panels_sink(Pipeline& pipeline, const Spec& sink);
Outcome rank_sink(Pipeline& pipeline, const Spec& sink);
Outcome repeat_sink(Pipeline& pipeline, const Spec& sink);
Outcome search_sink(Pipeline& pipeline, const Spec& sink);
Outcome asof_sink(Pipeline& pipeline, const Spec& sink);
Outcome sort_sink(Pipeline& pipeline, const Spec& sink);
Outcome transpose_sink(Pipeline& pipeline, const Spec& sink);
Outcome window_sink(Pipeline& pipeline, const Spec& sink);
Outcome unnest_sink(Pipeline& pipeline, const Spec& sink);

}  // namespace sunbear
