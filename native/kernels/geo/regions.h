#pragma once

#include "core/column.h"
#include "core/context.h"
#include "kernels/geo/box_tree.h"

namespace sunbear::geo {

/// Finds the shapes that a point is in. One tree leads to polygons, and another to the few edges of
/// a polygon that a ray from the point may cross.
class Regions {
 public:
  /// One shared cell, from a cell for each shape that holds `Point`s: closed rings, each followed
  /// by NaN and 0, or by NaN and 1 if it is the last of a polygon.
  static Column build(const Array& shapes, const Context& context);

  /// A view of such a cell, which is not trusted.
  explicit Regions(const Array& cell);

  /// The shapes that have the point inside, and not on their boundary, in order.
  void find(Point point, std::vector<Position>& shapes) const;

 private:
  /// The edges from each of the points `first` to `last` to the point after it.
  struct Polygon {
    double shape, first, last;
  };

  /// Where each part of the cell starts, in doubles, after the two counts.
  struct Layout {
    int64_t polygon_count, point_count;
    BoxTree polygon_tree{polygon_count};
    /// A leaf is `kFan` edges. Neighbours in a ring are neighbours in space.
    BoxTree edge_tree{(point_count + BoxTree::kFan - 1) / BoxTree::kFan};
    int64_t polygons = 2;
    int64_t points = polygons + 3 * polygon_count;
    int64_t polygon_boxes = points + 2 * point_count;
    int64_t edge_boxes = polygon_boxes + 4 * polygon_tree.boxes();
    int64_t size = edge_boxes + 4 * edge_tree.boxes();
  };

  template <class T>
  const T* at(int64_t offset) const {
    return reinterpret_cast<const T*>(cells_ + offset);
  }

  static Layout layout_of(const Array& cell);
  bool encloses(const Polygon& polygon, Point point) const;

  Layout layout_;
  const double* cells_;
};

}  // namespace sunbear::geo
