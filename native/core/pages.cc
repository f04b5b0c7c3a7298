#include "core/pages.h"

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <map>
#include <mutex>
#include <utility>

#include "core/error.h"
#include "platform/platform.h"

namespace sunbear::pages {
namespace {

using Clock = std::chrono::steady_clock;

/// Idle pages that nothing has needed for this long go back to the system.
constexpr std::chrono::milliseconds kPatience{1000};
/// Except these, which spare short queries the cost of a fresh page.
constexpr size_t kReserve = 16 * kSize;

struct Pool {
  std::mutex mutex;
  std::map<char*, size_t> idle;  // extents by address; no two are adjacent
  size_t idle_bytes = 0;
  size_t used_bytes = 0;
  size_t peak_bytes = 0;
  size_t capacity = SIZE_MAX;
  /// The least that has been idle since `period_start`.
  size_t unneeded_bytes = 0;
  Clock::time_point period_start;
};

// Leaked, because the thread pool may still be freeing buffers while the process exits.
Pool& pool() {
  static Pool* instance = new Pool;
  return *instance;
}

[[noreturn]] void refuse(const Pool& p, double bytes, const char* what) {
  char text[400];
  std::snprintf(text, sizeof text,
                "%s needs %.1f GB of memory, and %.1f GB are in use of %.1f GB. "
                "Select fewer rows or columns, or dispose() of frames that you no longer need.",
                what, bytes / 1e9, p.used_bytes / 1e9, p.capacity / 1e9);
  fail(Error::Kind::Memory, text);
}

/// Cuts `bytes` off the end of an idle extent.
char* cut(Pool& p, std::map<char*, size_t>::iterator extent, size_t bytes) {
  extent->second -= bytes;
  p.idle_bytes -= bytes;
  char* start = extent->first + extent->second;
  if (extent->second == 0) p.idle.erase(extent);
  return start;
}

void shrink_to(Pool& p, size_t bytes) {
  while (p.idle_bytes > bytes) {
    const size_t excess = (p.idle_bytes - bytes + kSize - 1) / kSize * kSize;
    const size_t size = std::min(p.idle.begin()->second, excess);
    platform::unmap_pages(cut(p, p.idle.begin(), size), size);
  }
}

}  // namespace

void* acquire(size_t bytes) {
  Pool& p = pool();
  const std::lock_guard lock(p.mutex);
  if (bytes > p.capacity || p.used_bytes > p.capacity - bytes) refuse(p, bytes, "the next buffer");
  auto best = p.idle.end();
  for (auto extent = p.idle.begin(); extent != p.idle.end(); ++extent) {
    if (extent->second >= bytes && (best == p.idle.end() || extent->second < best->second))
      best = extent;
  }
  char* start;
  if (best != p.idle.end()) {
    start = cut(p, best, bytes);
  } else {
    // As much goes back as is taken, so that the pool never raises the peak.
    shrink_to(p, p.idle_bytes - std::min(p.idle_bytes, bytes));
    start = platform::map_pages(bytes, kSize);
    if (!start) refuse(p, bytes, "the next buffer");
  }
  p.used_bytes += bytes;
  p.peak_bytes = std::max(p.peak_bytes, p.used_bytes);
  p.unneeded_bytes = std::min(p.unneeded_bytes, p.idle_bytes);
  return start;
}

void decay() {
  Pool& p = pool();
  const std::lock_guard lock(p.mutex);
  if (Clock::now() < p.period_start + kPatience) return;
  shrink_to(p, std::max(kReserve, p.idle_bytes - std::min(p.idle_bytes, p.unneeded_bytes)));
  p.unneeded_bytes = p.idle_bytes;
  p.period_start = Clock::now();
}

void release(void* start, size_t bytes) {
  Pool& p = pool();
  const std::lock_guard lock(p.mutex);
  p.used_bytes -= bytes;
  const auto join_next = [&](auto extent) {
    const auto next = std::next(extent);
    if (next == p.idle.end() || extent->first + extent->second != next->first) return;
    extent->second += next->second;
    p.idle.erase(next);
  };
  auto extent = p.idle.end();
  try {
    extent = p.idle.emplace(static_cast<char*>(start), bytes).first;
  } catch (const std::bad_alloc&) {
    // Destructors call this, so it cannot fail.
    platform::unmap_pages(start, bytes);
    return;
  }
  p.idle_bytes += bytes;
  join_next(extent);
  if (extent != p.idle.begin()) join_next(std::prev(extent));
  shrink_to(p, p.capacity / 8);
}

size_t take_peak() {
  const std::lock_guard lock(pool().mutex);
  return std::exchange(pool().peak_bytes, pool().used_bytes);
}

void trim() {
  const std::lock_guard lock(pool().mutex);
  shrink_to(pool(), 0);
}

void set_capacity(size_t bytes) {
  const std::lock_guard lock(pool().mutex);
  pool().capacity = bytes;
}

void check_room(double bytes, const char* what) {
  Pool& p = pool();
  const std::lock_guard lock(p.mutex);
  if (bytes + p.used_bytes > p.capacity) refuse(p, bytes, what);
}

}  // namespace sunbear::pages
