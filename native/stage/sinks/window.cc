#include "stage/sinks/window.h"

#include "kernels/window/arrangement.h"
#include "stage/sinks/sinks.h"

namespace sunbear {
namespace {

constexpr struct {
  std::string_view name;
  Column (*run)(const WindowCall&);
} kFunctions[] = {
    {"cumulative", window_cumulative},
    {"fill", window_fill},
    {"interpolate", window_interpolate},
    {"position", window_position},
    {"rolling", window_rolling},
    {"search", window_search},
    {"shift", window_shift},
    {"weighted", window_weighted},
};

}  // namespace

bool carries_state(const Spec& sink) {
  const std::string& fn = sink["fn"].text();
  if (fn != "rolling") return fn == "cumulative" || fn == "weighted";
  const std::string& statistic = sink["statistic"].text();
  return sink["expanding"].flag() && statistic != "quantile" && statistic != "rank" &&
         statistic != "nunique";
}

Column compute_window(std::vector<Column> arguments, const Spec& sink, const Context& context,
                      WindowPlace* place) {
  const bool partitioned = sink["partitioned"].flag();
  const bool across = sink["across"].flag();
  expect(arguments.size() > partitioned && !(partitioned && across), "cells and one way over them");
  const int64_t rows = arguments[0].rows();
  const int64_t width = arguments[0].width();
  if (rows == 0) return Column(sink["type"].type(), {}, width);
  if (sink["fn"].text() == "shift" && !partitioned && !across)
    return shift_rows(arguments[0], sink["periods"].integer(), context);

  const Arrangement arrangement =
      across ? Arrangement::across(rows, width, context)
             : Arrangement::down(rows, width, partitioned ? &arguments.back() : nullptr, context);
  if (partitioned) arguments.pop_back();
  for (Column& argument : arguments) argument = arrangement.arrange(argument);
  const Column result =
      sink["fn"].choose(kFunctions).run({arguments, arrangement.segments(), sink, context, place});
  arguments.clear();
  return arrangement.restore(result);
}

Outcome window_sink(Pipeline& pipeline, const Spec& sink) {
  Table table = collect(pipeline);
  return Table{table.rows, {compute_window(std::move(table.columns), sink, pipeline.context())}}
      .outcome();
}

}  // namespace sunbear
