#pragma once

#include <memory>
#include <span>

#include "kernels/keys/groups.h"

namespace sunbear {

/// Numbers keys in order of first appearance, as morsels stream past one thread. Its table holds
/// only the distinct keys, with the earliest and so the commonest first, and stays in the cache.
class Numbering {
 public:
  static constexpr size_t kMostKeys = 64;

  Numbering(size_t keys, const Context& context);
  ~Numbering();

  /// `ids` count on from earlier calls, and `firsts` are the rows that no earlier row equals.
  /// Every call has keys of the same types. Missing is a key like any other.
  Groups add(std::span<const Array> keys);

 private:
  Groups look_up(std::span<const Array> keys);

  struct Tables;
  std::unique_ptr<Tables> tables_;
};

/// How many groups there may be in all the rows of which `sample` describes some.
int64_t estimate_groups(const Groups& sample);

}  // namespace sunbear
