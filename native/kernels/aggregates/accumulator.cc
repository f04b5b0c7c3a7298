#include "kernels/aggregates/accumulator.h"

namespace sunbear {
namespace {

constexpr std::span<const Aggregate> (*kFamilies[])() = {
    decimal_aggregates, evidence_aggregates, extreme_aggregates, gathering_aggregates,
    moment_aggregates,  quantile_aggregates, sum_aggregates,
};

}  // namespace

std::unique_ptr<Accumulator> make_accumulator(const Spec& call, std::span<const Type> types,
                                              int64_t groups) {
  const std::string& name = call["fn"].text();
  for (const auto family : kFamilies) {
    for (const Aggregate& aggregate : family()) {
      if (aggregate.name != name) continue;
      expect(aggregate.arity == types.size(), "the aggregate's arguments");
      return aggregate.make(call, types, groups);
    }
  }
  broken_contract("the name of an aggregate");
}

}  // namespace sunbear
