#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>

#include "stage/stage.h"

namespace sunbear {

/// Carries parts of a result from a running job to JavaScript, one at a time.
///
/// Only the job's own thread can reach it, so a slow consumer never holds up a thread of the pool.
/// A sink works in waves: `parallel_for` over a few morsels, then `send`. The next wave is computed
/// while JavaScript has the last.
class Channel {
 public:
  /// The calling thread's channel. An awaited job has one; a blocking call has none.
  static Channel& current();

  /// Makes this the calling thread's channel, for the rest of the job. `announce` is
  /// called for each part that is sent.
  void attach(std::function<void()> announce);

  /// Waits until the part before is done with. Throws an Abort error once the channel is closed.
  void send(Outcome part);

  /// The consumer's side: the part that was announced; room for the next; and no more, ever.
  Outcome take();
  void resume();
  void close();

 private:
  std::function<void()> announce_;
  std::mutex mutex_;
  std::condition_variable changed_;
  Outcome part_;
  bool busy_ = false;
  bool closed_ = false;
};

}  // namespace sunbear
