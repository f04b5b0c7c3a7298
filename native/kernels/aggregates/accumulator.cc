#include "kernels/aggregates/accumulator.h"

namespace sunbear {
namespace {

constexpr std::span<const Aggregate> (*kFamilies[])() = {
    decimal_aggregates, evidence_aggregates, extreme_aggregates, gathering_aggregates,
    moment_aggregates,  quantile_aggregates, sum_aggregates,
};

std::unique_ptr<Accumulator> make_named(const Spec& call, std::span<const Type> types,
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

/// One leg of an aggregate that several stages compute, each from the states that the last saved.
class Leg final : public Accumulator {
 public:
  Leg(std::unique_ptr<Accumulator> whole, bool absorbs, bool saves)
      : whole_(std::move(whole)), absorbs_(absorbs), saves_(saves) {}

  void update(std::span<const Array> in, const Position* ids) override {
    absorbs_ ? whole_->absorb(in[0], ids) : whole_->update(in, ids);
  }
  void merge(const Accumulator& later, const Position* ids) override {
    whole_->merge(*static_cast<const Leg&>(later).whole_, ids);
  }
  Array finish(const Context& context) override {
    return saves_ ? whole_->save() : whole_->finish(context);
  }

 private:
  const std::unique_ptr<Accumulator> whole_;
  const bool absorbs_;
  const bool saves_;
};

}  // namespace

std::unique_ptr<Accumulator> make_accumulator(const Spec& call, std::span<const Type> types,
                                              int64_t groups) {
  std::vector<Type> first_types;
  for (const Spec& type : call["savedFrom"].list()) first_types.push_back(type.type());
  const bool absorbs = !first_types.empty();
  const bool saves = call["saves"].flag();
  auto whole = make_named(call, absorbs ? first_types : types, groups);
  if (!absorbs && !saves) return whole;
  return std::make_unique<Leg>(std::move(whole), absorbs, saves);
}

}  // namespace sunbear
