#pragma once

#include <functional>
#include <vector>

#include "stage/pipeline.h"

namespace sunbear::spill {

/// Sends each row to a partition, by the keys that are its first columns.
struct Router {
  int64_t partitions;

  /// Int32: each row's partition. It may change the keys. Any number of threads may call it.
  std::function<Array(std::vector<Array>& columns)> route;
};

/// `by` is a `Routing` of lib/engine/spill.ts.
Router make_router(const Spec& by, Pipeline& pipeline);

}  // namespace sunbear::spill
