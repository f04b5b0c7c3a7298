#pragma once

#include "stage/pipeline.h"
#include "stage/stage.h"

namespace sunbear {

/// Unpacks gzip into an outlet, a block at a time, as lib/engine/files.ts describes.
Outcome gunzip_sink(Pipeline& pipeline, const Spec& sink);

}  // namespace sunbear
