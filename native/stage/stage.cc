#include "stage/stage.h"

#include "core/budget.h"
#include "core/pages.h"
#include "csv/csv.h"
#include "device/device.h"
#include "io/files_source.h"
#include "io/gunzip.h"
#include "ipc/ipc.h"
#include "json/json.h"
#include "objects/shapes.h"
#include "parquet/read/source.h"
#include "parquet/write/sink.h"
#include "spill/spill.h"
#include "stage/pipeline.h"
#include "stage/sinks/batches.h"
#include "stage/sinks/graph.h"
#include "stage/sinks/learning.h"
#include "stage/sinks/regions.h"
#include "stage/sinks/sinks.h"
#include "stage/sinks/triangle.h"

namespace sunbear {
namespace {

std::unique_ptr<Source> open_source(const Spec& spec, const Inputs& inputs, const Context& context);

std::unique_ptr<Source> open_each(const Spec& spec, const Inputs& inputs, const Context& context) {
  return open_files(spec, inputs, context, open_source);
}

constexpr struct {
  std::string_view name;
  std::unique_ptr<Source> (*open)(const Spec&, const Inputs&, const Context&);
} kSources[] = {
    // clang-format off
    {"concat", open_concat},
    {"csv", open_csv},
    {"files", open_each},
    {"ipc", open_ipc},
    {"parts", open_parts},
    {"json", open_json},
    {"memory", open_memory},
    {"parquet", open_parquet},
    {"rewritten", open_rewritten},
    {"spilled", open_spilled},
    // clang-format on
};

constexpr struct {
  std::string_view name;
  Outcome (*drain)(Pipeline&, const Spec&);
} kSinks[] = {
    // clang-format off
    {"aggregate", aggregate_sink},
    {"asof", asof_sink},
    {"batches", batches_sink}, {"head", head_sink},
    {"blocks", blocks_sink},
    {"collect", collect_sink},
    {"csv", csv_sink},
    {"dbscan", dbscan_sink},
    {"earliest", earliest_sink},
    {"fold", fold_sink},
    {"gram", gram_sink},
    {"group", group_sink},
    {"gunzip", gunzip_sink},
    {"index", index_sink},
    {"inflow", inflow_sink},
    {"ipc", ipc_sink},
    {"isna", isna_sink},
    {"itemsets", itemsets_sink},
    {"json", json_sink},
    {"leaders", leaders_sink},
    {"pairs", pairs_sink},
    {"pairwise", pairwise_sink},
    {"panels", panels_sink},
    {"parquet", parquet_sink},
    {"parts", parts_sink},
    {"rank", rank_sink},
    {"regions", regions_sink},
    {"repeat", repeat_sink},
    {"scatter", scatter_sink},
    {"search", search_sink},
    {"seeds", seeds_sink},
    {"shapes", shapes_sink},
    {"shared", shared_sink},
    {"sort", sort_sink},
    {"spill", spill_sink},
    {"splice", splice_sink},
    {"totals", totals_sink},
    {"transpose", transpose_sink},
    {"tree", tree_sink},
    {"triangle", triangle_sink},
    {"unnest", unnest_sink},
    {"window", window_sink},
    // clang-format on
};

std::unique_ptr<Source> open_source(const Spec& spec, const Inputs& inputs,
                                    const Context& context) {
  return spec["kind"].choose(kSources).open(spec, inputs, context);
}

}  // namespace

Outcome run_stage(const Spec& stage, const Inputs& inputs, const Context& context) {
  const Ceiling ceiling(stage["ceiling"].integer_or(Ceiling::kNone));
  if (!stage["device"].is_null()) return run_with_device(stage, inputs, context);
  const Spec& sink = stage["sink"];
  std::unique_ptr<Source> source = open_source(stage["source"], inputs, context);
  Program program(stage, *source, inputs, context);
  Pipeline pipeline(std::move(source), std::move(program), inputs, context);
  Outcome outcome = sink["kind"].choose(kSinks).drain(pipeline, sink);
  outcome.source_report = pipeline.source().report();
  pages::decay();
  return outcome;
}

}  // namespace sunbear
