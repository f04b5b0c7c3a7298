#include "kernels/geo/regions.h"

#include <bit>
#include <cstring>

#include "kernels/shared_cell.h"

namespace sunbear::geo {
namespace {

/// A difference, and what rounding took from it.
struct Difference {
  double high, low;

  Difference(double a, double b) : high(a - b) {
    const double taken = a - high;
    low = (a - (high + taken)) + (taken - b);
  }
};

/// Positive if `p` is left of the line from `a` to `b`, and zero on it. Close calls are made again
/// with twice the digits.
double side_of(Point a, Point b, Point p) {
  const double left = (a.x - p.x) * (b.y - p.y), right = (a.y - p.y) * (b.x - p.x);
  if (std::abs(left - right) > 1e-15 * (std::abs(left) + std::abs(right))) return left - right;
  const auto rest = [](Difference u, Difference v) {
    return std::fma(u.high, v.high, -(u.high * v.high)) + (u.high * v.low + u.low * v.high);
  };
  return (left - right) + (rest({a.x, p.x}, {b.y, p.y}) - rest({a.y, p.y}, {b.x, p.x}));
}

struct Outline {
  Box box;
  int64_t shape, first, last;
};

/// Orders outlines so that those under one node are near each other: each cut is across the
/// longer side of their centres' box, and between nodes.
void arrange(std::span<Outline> outlines) {
  if (std::ssize(outlines) <= BoxTree::kFan) return;
  const auto centre = [](const Outline& it) {
    return Point{it.box.west / 2 + it.box.east / 2, it.box.south / 2 + it.box.north / 2};
  };
  Box all;
  for (const Outline& outline : outlines) all.add(centre(outline));
  const auto axis = all.east - all.west > all.north - all.south ? &Point::x : &Point::y;
  const size_t half = std::bit_floor(outlines.size() - 1);
  std::ranges::nth_element(outlines, outlines.begin() + half, {},
                           [&](const Outline& it) { return centre(it).*axis; });
  arrange(outlines.first(half));
  arrange(outlines.subspan(half));
}

/// A double that ought to be a whole number below `end`.
int64_t below(double number, int64_t end) {
  expect(number >= 0 && number < end, "a place in the regions");
  return static_cast<int64_t>(number);
}

}  // namespace

Column Regions::build(const Array& shapes, const Context& context) {
  expect(shapes.type == Type::Text, "shapes as bytes");
  const auto count_in = [&](int64_t shape) -> int64_t {
    return shapes.is_valid(shape) ? shapes.text(shape).size() / sizeof(Point) : 0;
  };
  int64_t count = 0;
  for (int64_t shape = 0; shape < shapes.length; ++shape) count += count_in(shape);
  const Buffer copy = Buffer::of<Point>(count);
  Point* points = copy.as<Point>();

  std::vector<Outline> outlines;
  for (int64_t shape = 0, at = 0; shape < shapes.length; ++shape) {
    const int64_t end = at + count_in(shape);
    if (end == at) continue;
    context.check_cancelled();
    std::memcpy(points + at, shapes.text(shape).data(), (end - at) * sizeof(Point));
    for (Outline open{{}, shape, at, 0}; at < end; ++at) {
      if (std::isfinite(points[at].x) && std::isfinite(points[at].y)) {
        open.box.add(points[at]);
        open.last = at;
        continue;
      }
      const bool ends_polygon = points[at].y == 1;
      points[at] = {NAN, NAN};
      if (!ends_polygon) continue;
      if (open.last > open.first) outlines.push_back(open);
      open = {{}, shape, at + 1, 0};
    }
  }
  arrange(outlines);

  const Layout layout{std::ssize(outlines), count};
  const Buffer buffer = Buffer::of<double>(layout.size);
  double* cells = buffer.as<double>();
  cells[0] = layout.polygon_count;
  cells[1] = count;
  std::memcpy(cells + layout.points, points, count * sizeof(Point));
  auto* polygon = reinterpret_cast<Polygon*>(cells + layout.polygons);
  auto* boxes = reinterpret_cast<Box*>(cells + layout.polygon_boxes);
  for (size_t i = 0; i < outlines.size(); ++i) {
    const auto& [box, shape, first, last] = outlines[i];
    polygon[i] = {1.0 * shape, 1.0 * first, last - 1.0};
    boxes[i] = box;
  }
  layout.polygon_tree.fill(boxes);
  boxes = reinterpret_cast<Box*>(cells + layout.edge_boxes);
  for (int64_t first = 0; first < count; first += BoxTree::kFan) {
    Box& box = boxes[first / BoxTree::kFan] = {};
    for (int64_t i = first; i < std::min(count, first + BoxTree::kFan + 1); ++i) box.add(points[i]);
  }
  layout.edge_tree.fill(boxes);
  return shared_cell(buffer, layout.size);
}

Regions::Layout Regions::layout_of(const Array& cell) {
  const int64_t size = shared_bytes(cell).size() / sizeof(double);
  expect(size >= 2, "the counts of the regions");
  const double* counts = shared_doubles(cell, size);
  return {below(counts[0], size), below(counts[1], size)};
}

Regions::Regions(const Array& cell)
    : layout_(layout_of(cell)), cells_(shared_doubles(cell, layout_.size)) {}

bool Regions::encloses(const Polygon& polygon, Point p) const {
  const Point* points = at<Point>(layout_.points);
  const int64_t last = below(polygon.last, layout_.point_count - 1);
  const int64_t first = below(polygon.first, last + 1);
  bool odd = false, touches = false;
  const auto cross = [&](int64_t leaf) {
    const int64_t start = leaf * BoxTree::kFan;
    for (int64_t i = std::max(first, start); i <= std::min(last, start + BoxTree::kFan - 1); ++i) {
      const Point a = points[i], b = points[i + 1];
      if (!((a.y <= p.y && p.y <= b.y) || (b.y <= p.y && p.y <= a.y))) continue;
      const double side = side_of(a, b, p);
      touches |= side == 0 && std::min(a.x, b.x) <= p.x && p.x <= std::max(a.x, b.x);
      odd ^= (a.y > p.y) != (b.y > p.y) && (side > 0) == (b.y > a.y);
    }
  };
  layout_.edge_tree.search(
      at<Box>(layout_.edge_boxes), first / BoxTree::kFan, last / BoxTree::kFan,
      [=](const Box& box) { return box.meets_ray(p); }, cross);
  return odd && !touches;
}

void Regions::find(Point point, std::vector<Position>& shapes) const {
  shapes.clear();
  layout_.polygon_tree.search(
      at<Box>(layout_.polygon_boxes), 0, layout_.polygon_count - 1,
      [=](const Box& box) { return box.holds(point); },
      [&](int64_t leaf) {
        const Polygon& polygon = at<Polygon>(layout_.polygons)[leaf];
        if (encloses(polygon, point)) shapes.push_back(below(polygon.shape, kMaxPosition));
      });
  std::ranges::sort(shapes);
  shapes.erase(std::unique(shapes.begin(), shapes.end()), shapes.end());
}

}  // namespace sunbear::geo
