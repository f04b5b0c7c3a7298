// Functions of rows that are points: in a plane of shapes, or in the space of a matrix's columns.
#include "kernels/functions/blocks.h"
#include "kernels/geo/regions.h"
#include "kernels/shared_cell.h"
#include "kernels/triangle.h"

namespace sunbear {
namespace {

/// From x, y, a number n and the cell of some `Regions`, two columns: how many shapes hold the
/// point, and the nth of them or -1. Where n is negative, nothing is searched.
Array enclosing(Arguments in, const Spec&) {
  const Array &x = in[0], &y = in[1], &nth = in[2];
  expect(x.type == Type::Float64 && y.type == Type::Float64 && nth.type == Type::Int32 &&
             y.length == x.length && nth.length == x.length,
         "points, and a number for each");
  const geo::Regions regions(in[3]);
  const Array result = Array::of<Position>(2 * x.length);
  std::vector<Position> shapes;
  for (int64_t i = 0; i < x.length; ++i) {
    const Position n = nth.data<Position>()[i];
    shapes.clear();
    if (n >= 0) regions.find({x.data<double>()[i], y.data<double>()[i]}, shapes);
    result.data<Position>()[2 * i] = shapes.size();
    result.data<Position>()[2 * i + 1] = n >= 0 && n < std::ssize(shapes) ? shapes[n] : -1;
  }
  return result;
}

/// A block, times the inverse of the upper `triangle` that the call lists row by row.
Array over_triangle(Arguments in, const Spec& call) {
  const Blocks blocks(in, call);
  const int64_t side = blocks.total_width;
  std::vector<double> triangle;
  for (const Spec& cell : call["triangle"].list()) triangle.push_back(cell.number());
  expect(in[0].type == Type::Float64 && std::ssize(triangle) == side * side,
         "floats, and a triangle that is as wide");
  const Array result = Array::of<double>(in[0].length);
  std::copy_n(in[0].data<double>(), result.length, result.data<double>());
  substitute(result.data<double>(), blocks.rows, triangle.data(), side);
  return result;
}

}  // namespace

std::span<const Function> geometry_functions() {
  using enum Function::Takes;
  static constexpr Function kFunctions[] = {
      {"enclosing", 4, Blocks, enclosing},
      {"overTriangle", 1, Blocks, over_triangle},
  };
  return kFunctions;
}

}  // namespace sunbear
