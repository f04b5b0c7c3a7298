#include "kernels/aggregates/runs.h"

#include "simd/masks.h"

namespace sunbear {
namespace {

/// On average. A shorter run does not pay for being sliced out.
constexpr int64_t kShortestRun = 24;
/// Most data is told by its first rows.
constexpr size_t kProbe = 256;

/// Bit `i` is set if row `i + 1` starts a run. Empty if too many do.
Buffer changes_in(std::span<const Position> ids) {
  const int64_t count = std::ssize(ids) - 1;
  const Buffer changes =
      simd::bitmap_of(count, [at = ids.data()](int64_t i) { return at[i] != at[i + 1]; });
  return bits::count_set(changes.as<uint8_t>(), count) * kShortestRun <= count ? changes : Buffer();
}

}  // namespace

std::vector<int64_t> long_runs(std::span<const Position> ids) {
  if (ids.size() < kProbe || !changes_in(ids.first(kProbe))) return {};
  const Buffer changes = changes_in(ids);
  if (!changes) return {};
  std::vector<int64_t> starts{0};
  bits::for_each<true>(changes.as<uint8_t>(), std::ssize(ids) - 1,
                       [&](int64_t i) { starts.push_back(i + 1); });
  starts.push_back(std::ssize(ids));
  return starts;
}

}  // namespace sunbear
