#pragma once

#include "core/array.h"
#include "core/context.h"

/// Clustering that needs all its points at once. They are given row by row, `width` to a row.
namespace sunbear::learn {

/// Two Int32 for each point: its cluster or -1, and whether it is a core point, which has at least
/// `least` points within `radius`. Clusters are numbered by their first core points, and a point on
/// the border of several joins the first.
Array dbscan(const Array& points, int64_t width, double radius, int64_t least,
             const Context& context);

/// `count` points to start k-means from, by greedy k-means++. Each point's last cell is its weight.
Array seed_centers(const Array& points, int64_t width, int64_t count, uint64_t seed,
                   const Context& context);

}  // namespace sunbear::learn
