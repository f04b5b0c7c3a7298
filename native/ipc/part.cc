// One column as one batch, for another process of a cluster. Pipes and networks cost more than a
// cast, so integers go in as few bytes as their range allows.
#include "ipc/encode.h"
#include "ipc/ipc.h"
#include "kernels/concat.h"
#include "kernels/functions/cast.h"
#include "stage/sinks/sinks.h"

namespace sunbear {
namespace {

Array narrowed(const Array& given) {
  if (!is_integer(given.type)) return given;
  const Array cells = sealed(given);
  if (!cells.bounds) return cells;
  for (const Type type : {Type::Int8, Type::Int16, Type::Int32}) {
    const int64_t limit = int64_t{1} << (8 * size_of(type) - 1);
    const bool holds = cells.bounds->min >= -limit && cells.bounds->max < limit;
    if (holds && size_of(type) < size_of(cells.type)) return cast(cells, type);
  }
  return cells;
}

}  // namespace

Outcome part_sink(Pipeline& pipeline, const Spec& sink) {
  expect(pipeline.outputs() == 1, "one column");
  const Array cells = narrowed(contiguous(collect(pipeline).columns[0], pipeline.context()));
  const Spec plain(Spec::Record{{"kind", Spec(std::string("Plain"))}});
  std::span<const Spec> specs(&plain, 1);
  ipc::Message message({Codec::None});
  ipc::encode(message, specs, cells);
  Outlet outlet(sink["outlet"], pipeline.context());
  outlet.write(std::move(message).finish(cells.length, {}));
  return std::move(outlet).finish(cells.length, Spec(std::string(name_of(cells.type))));
}

}  // namespace sunbear
