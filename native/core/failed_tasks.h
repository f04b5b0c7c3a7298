#pragma once

namespace sunbear {

/// Whether the calling thread is in a task of `parallel_for` after one that has failed. What it is
/// waiting for may then never come, and nothing that it gives or throws will be used.
bool follows_a_failed_task();

}  // namespace sunbear
