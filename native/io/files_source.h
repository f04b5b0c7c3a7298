#pragma once

#include "stage/source.h"

namespace sunbear {

using OpenSource = std::unique_ptr<Source> (*)(const Spec&, const Inputs&, const Context&);

/// Other sources, one after another, as lib/engine/files.ts describes. `open` opens each, which is
/// held only while its morsels are read: so there may be more than the process can have files open.
std::unique_ptr<Source> open_files(const Spec& spec, const Inputs& inputs, const Context& context,
                                   OpenSource open);

}  // namespace sunbear
