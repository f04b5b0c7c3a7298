#pragma once

#include <vector>

#include "kernels/window/window.h"

namespace sunbear {

/// The function that a `window` sink names, over whole columns or at a `place` in longer ones.
Column compute_window(std::vector<Column> arguments, const Spec& sink, const Context& context,
                      WindowPlace* place = nullptr);

/// Whether all that the function needs of earlier rows is a `WindowPlace::states`.
bool carries_state(const Spec& sink);

}  // namespace sunbear
