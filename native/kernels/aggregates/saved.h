// An aggregate's state as a cell of bytes, so that partial results can pass between processes.
#pragma once

#include <cstring>
#include <string>
#include <tuple>
#include <utility>

#include "core/text_builder.h"

namespace sunbear::saved {

/// A state that holds text lists its members in `auto members()`, with the text last.
template <class State>
auto members_of(State& state) {
  if constexpr (std::is_trivially_copyable_v<State>)
    return std::tie(state);
  else
    return state.members();
}

template <class T>
std::string_view bytes_of(const T& member) {
  if constexpr (std::is_same_v<T, std::string>)
    return member;
  else
    return {reinterpret_cast<const char*>(&member), sizeof member};
}

template <class T>
void take(std::string_view& bytes, T& member) {
  if constexpr (std::is_same_v<T, std::string>) {
    member = std::exchange(bytes, {});
  } else {
    expect(bytes.size() >= sizeof member, "a saved state");
    std::memcpy(static_cast<void*>(&member), bytes.data(), sizeof member);
    bytes.remove_prefix(sizeof member);
  }
}

template <class State>
Array write(State* states, int64_t count) {
  TextBuilder cells(count);
  std::string cell;
  for (int64_t g = 0; g < count; ++g) {
    cell.clear();
    std::apply([&](auto&... members) { (cell.append(bytes_of(members)), ...); },
               members_of(states[g]));
    cells.append(cell);
  }
  return std::move(cells).finish();
}

/// Calls `visit(i, state)` for each cell, in order.
template <class State, class Visit>
void read(const Array& cells, Visit visit) {
  expect(cells.type == Type::Text, "saved states");
  for_each_present<std::string_view>(cells, [&](int64_t i, std::string_view bytes) {
    State state{};
    std::apply([&](auto&... members) { (take(bytes, members), ...); }, members_of(state));
    expect(bytes.empty(), "a saved state");
    visit(i, state);
  });
}

}  // namespace sunbear::saved
