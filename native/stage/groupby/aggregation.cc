#include "stage/groupby/aggregation.h"

#include <cstdio>

#include "core/pages.h"
#include "core/parallel.h"
#include "kernels/gather.h"

namespace sunbear {
namespace {

/// A group of a wide aggregate has a state for each column, side by side.
Array states_of_block(const Position* ids, int64_t rows, int64_t width) {
  Array states = Array::of<Position>(rows * width);
  Position* out = states.data<Position>();
  for (int64_t row = 0; row < rows; ++row) {
    const Position first = ids ? ids[row] * width : 0;
    for (int64_t j = 0; j < width; ++j) *out++ = first + j;
  }
  return states;
}

Array states_of_spread(const Position* ids, const Array& columns, int64_t width) {
  expect(columns.type == Type::Int32 && !columns.validity, "a column for each row");
  return positions_of(columns.length, [&](int64_t row) {
    const Position column = columns.at<Position>(row);
    expect(column >= 0 && column < width, "a column of the result");
    return (ids ? ids[row] * width : 0) + column;
  });
}

}  // namespace

Aggregation::Aggregation(const Spec& sink, Pipeline& pipeline) {
  const auto output = [&](const Spec& spec) -> size_t {
    expect(spec.count() < static_cast<int64_t>(pipeline.outputs()), "an output");
    return spec.count();
  };
  for (const Spec& spec : sink["aggregates"].list()) {
    Call call{.spec = &spec};
    for (const Spec& argument : spec["args"].list()) {
      call.arguments.push_back(output(argument));
      call.types.push_back(pipeline.peek().columns[call.arguments.back()].type);
      expect(pipeline.width(call.arguments.back()) == pipeline.width(call.arguments[0]),
             "arguments of one width");
    }
    expect(!call.arguments.empty(), "an argument");
    call.width = pipeline.width(call.arguments[0]);
    if (const Spec& spread = spec["spread"]; !spread.is_null()) {
      call.spread = output(spread["by"]);
      expect(call.width == 1 && pipeline.width(*call.spread) == 1, "single columns to spread");
      call.width = spread["width"].count();
      expect(call.width > 0 && call.width <= kMaxPosition, "a width");
    }
    calls_.push_back(std::move(call));
  }
}

int64_t Aggregation::total_width() const {
  int64_t total = 0;
  for (const Call& call : calls_) total += call.width;
  return std::max<int64_t>(total, 1);
}

std::vector<size_t> Aggregation::outputs_read() const {
  std::vector<size_t> outputs;
  for (const Call& call : calls_) {
    outputs.insert(outputs.end(), call.arguments.begin(), call.arguments.end());
    if (call.spread) outputs.push_back(*call.spread);
  }
  return outputs;
}

Aggregation::Partial Aggregation::start(int64_t groups) const {
  Partial partial;
  for (const Call& call : calls_) {
    if (call.width > 1) {
      char what[100];
      std::snprintf(what, sizeof what, "the result, with %.0f rows and %.0f columns,", 1.0 * groups,
                    1.0 * call.width);
      pages::check_room(16.0 * groups * call.width, what);
    }
    check_addressable(groups * call.width);
    partial.push_back(make_accumulator(*call.spec, call.types, groups * call.width));
  }
  return partial;
}

void Aggregation::update(Partial& partial, std::span<const Array> columns,
                         const Position* ids) const {
  std::vector<Array> arguments;
  for (size_t a = 0; a < calls_.size(); ++a) {
    const Call& call = calls_[a];
    arguments.clear();
    for (const size_t output : call.arguments) arguments.push_back(columns[output]);
    if (arguments[0].length == 0) continue;
    if (call.width == 1) {
      partial[a]->update(arguments, ids);
    } else {
      const Array states = call.spread
                               ? states_of_spread(ids, columns[*call.spread], call.width)
                               : states_of_block(ids, arguments[0].length / call.width, call.width);
      partial[a]->update(arguments, states.data<Position>());
    }
  }
}

void Aggregation::merge(Partial& partial, const Partial& later,
                        std::span<const Position> ids) const {
  for (size_t a = 0; a < calls_.size(); ++a) {
    partial[a]->merge(*later[a],
                      states_of_block(ids.data(), ids.size(), calls_[a].width).data<Position>());
  }
}

Aggregation::Partial Aggregation::fold(int64_t tasks, int64_t groups, const Context& context,
                                       const std::function<void(Partial&, int64_t)>& fill) const {
  std::vector<Partial> partials(tasks);
  parallel_for(context, tasks, [&](int64_t task) { fill(partials[task] = start(groups), task); });
  return merged(std::move(partials), groups, context);
}

Aggregation::Partial Aggregation::merged(std::vector<Partial> partials, int64_t groups,
                                         const Context& context) const {
  const int64_t tasks = partials.size();
  const Context merging =
      groups * total_width() * 16 > context.chunk_rows ? context : context.serial();
  const int64_t count = calls_.size();
  for (int64_t step = 1; step < tasks; step *= 2) {
    parallel_for(merging, divide_up(tasks - step, 2 * step) * count, [&](int64_t i) {
      const int64_t first = i / count * 2 * step;
      std::unique_ptr<Accumulator> later = std::move(partials[first + step][i % count]);
      partials[first][i % count]->merge(*later, nullptr);
    });
  }
  return std::move(partials[0]);
}

std::vector<Array> Aggregation::finish(Partial partial, const Context& context) const {
  std::vector<Array> results(partial.size());
  // Side by side, so that what one does alone overlaps with the others.
  parallel_for(context, partial.size(), [&](int64_t a) {
    results[a] = partial[a]->finish(context);
    partial[a].reset();
  });
  return results;
}

}  // namespace sunbear
