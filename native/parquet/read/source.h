#pragma once

#include "stage/source.h"

namespace sunbear {

/// Some row groups of some Parquet files: see lib/engine/parquet-source.ts.
std::unique_ptr<Source> open_parquet(const Spec& spec, const Inputs& inputs,
                                     const Context& context);

}  // namespace sunbear
