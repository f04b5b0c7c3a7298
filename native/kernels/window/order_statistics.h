#pragma once

#include "kernels/window/window.h"

/// Statistics of sliding windows that have no small state to merge. A row costs the logarithm of
/// its window's width.
namespace sunbear {

Column rolling_nunique(const WindowCall& call);
Column rolling_quantile(const WindowCall& call);
/// The rank of each window's last cell.
Column rolling_rank(const WindowCall& call);

}  // namespace sunbear
