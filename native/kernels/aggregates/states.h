#pragma once

#include <optional>
#include <string>

#include "core/text_builder.h"
#include "kernels/aggregates/accumulator.h"
#include "kernels/aggregates/runs.h"
#include "kernels/aggregates/saved.h"

namespace sunbear {

/// Makes an Accumulator of a `State`, a small struct with:
///
///     using Input = ...;                      the first argument's cells
///     using Second = ...;                     optional: the second argument's
///     void add(Input[, Second]);
///     void add_all(const Array&);             optional: a faster way to add a morsel
///     void add_all(const Array&, const Array&);    the same, for a second argument that is whole
///     void merge(const State& later);
///     auto finish(const Options&) const;      a number, text, or an optional of those
///     auto members();                         if it is not trivially copyable: see saved.h
///     struct Options { Options(const Spec&); };    optional
template <class State>
class States final : public Accumulator {
  using Input = typename State::Input;
  static constexpr bool kBinary = requires { typename State::Second; };

 public:
  States(const Spec& call, int64_t groups)
      : call_(call), groups_(groups), storage_(Buffer::of<State>(groups)) {
    std::uninitialized_value_construct_n(storage_.as<State>(), groups);
  }

  ~States() override { std::destroy_n(storage_.as<State>(), groups_); }

  void update(std::span<const Array> in, const Position* ids) override {
    State* states = storage_.as<State>();
    if (!ids) return add_all(*states, in);
    const std::vector<int64_t> starts = long_runs({ids, static_cast<size_t>(in[0].length)});
    if (starts.empty()) return feed(in, [=](int64_t i) -> State& { return states[ids[i]]; });
    Array run[1 + kBinary];
    for (size_t r = 0; r + 1 < starts.size(); ++r) {
      for (size_t a = 0; a < std::size(run); ++a)
        run[a] = in[a].slice(starts[r], starts[r + 1] - starts[r]);
      add_all(states[ids[starts[r]]], run);
    }
  }

  void merge(const Accumulator& later, const Position* ids) override {
    const auto& other = static_cast<const States&>(later);
    for (int64_t g = 0; g < other.groups_; ++g) {
      const int64_t own = ids ? ids[g] : g;
      if (own >= 0) storage_.as<State>()[own].merge(other.storage_.template as<State>()[g]);
    }
  }

  Array finish(const Context&) override {
    const State* states = storage_.as<State>();
    if constexpr (requires { typename State::Options; }) {
      const typename State::Options options(call_);
      return tabulate([&](int64_t g) { return std::optional(states[g].finish(options)); });
    } else {
      return tabulate([&](int64_t g) { return std::optional(states[g].finish()); });
    }
  }

  Array save() const override { return saved::write(storage_.as<State>(), groups_); }

  void absorb(const Array& cells, const Position* ids) override {
    saved::read<State>(cells, [=, states = storage_.as<State>()](int64_t i, const State& later) {
      states[ids ? ids[i] : 0].merge(later);
    });
  }

 private:
  static void add_all(State& state, std::span<const Array> in) {
    if constexpr (requires { state.add_all(in[0]); }) {
      expect(in[0].type == type_of<Input>(), "cells of the aggregate's type");
      state.add_all(in[0]);
    } else {
      if constexpr (requires { state.add_all(in[0], in[1]); }) {
        expect(in[0].type == type_of<Input>() && in[1].type == type_of<typename State::Second>(),
               "cells of the aggregate's type");
        if (counted(in[1]).nulls == 0) return state.add_all(in[0], in[1]);
      }
      State only = std::move(state);
      feed(in, [&](int64_t) -> State& { return only; });
      state = std::move(only);
    }
  }

  template <class StateOf>
  static void feed(std::span<const Array> in, StateOf state_of) {
    expect(in[0].type == type_of<Input>(), "cells of the aggregate's type");
    if constexpr (kBinary) {
      using Second = typename State::Second;
      expect(in[1].type == type_of<Second>(), "cells of the aggregate's type");
      const Array second = counted(in[1]);
      for_each_present<Input>(in[0], [&](int64_t i, Input value) {
        if (second.is_valid(i)) state_of(i).add(value, second.at<Second>(i));
      });
    } else {
      for_each_present<Input>(in[0], [=](int64_t i, Input value) { state_of(i).add(value); });
    }
  }

  template <class Result>
  Array tabulate(Result result) const {
    using T = typename decltype(result(0))::value_type;
    if constexpr (std::is_same_v<T, std::string>) {
      TextBuilder text(groups_);
      for (int64_t g = 0; g < groups_; ++g) {
        if (const auto value = result(g))
          text.append(*value);
        else
          text.append_missing();
      }
      return std::move(text).finish();
    } else {
      Array cells = Array::of<T>(groups_);
      cells.set_validity(bits::from_test(groups_, [&, out = cells.data<T>()](int64_t g) {
        const std::optional<T> value = result(g);
        out[g] = value.value_or(0);
        return value.has_value();
      }));
      return cells;
    }
  }

  const Spec& call_;
  const int64_t groups_;
  const Buffer storage_;
};

/// An entry's `make`, for a state template over the types `T...`.
template <template <class> class State, class... T>
std::unique_ptr<Accumulator> states_of(const Spec& call, std::span<const Type> types,
                                       int64_t groups) {
  return visit_among<T...>(types[0], [&]<class Cell>(Cell) -> std::unique_ptr<Accumulator> {
    return std::make_unique<States<State<Cell>>>(call, groups);
  });
}

/// An entry's `make`, for a state of one type.
template <class State>
std::unique_ptr<Accumulator> states(const Spec& call, std::span<const Type>, int64_t groups) {
  return std::make_unique<States<State>>(call, groups);
}

}  // namespace sunbear
