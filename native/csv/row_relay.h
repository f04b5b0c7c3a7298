#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <optional>

#include "core/error.h"
#include "io/relay.h"

namespace sunbear::csv {

inline constexpr int64_t kNever = INT64_MAX;

/// Finds and numbers the rows of a text, of which the first `limit` are wanted. A morsel cannot
/// tell where its first row starts, so it splits its rows on a guess, and then learns the truth
/// from the one before. Only that hand-over is serial; a wrong guess costs a second split.
class RowRelay {
  /// Where a morsel's first row is.
  struct Place {
    int64_t offset;
    int64_t row;
  };

 public:
  /// The rows of a morsel that are wanted.
  struct Share {
    int64_t first;
    int64_t count;
    /// The rows that are wanted from `first` on, in this morsel and those after it.
    int64_t wanted;
  };

  /// One morsel's part. Make it before anything that can fail, so that the next is not left
  /// waiting.
  class Leg {
   public:
    Leg(RowRelay& rows, int64_t index) : rows_(rows), index_(index), ticket_(rows.relay_, index) {}

    /// False once the morsels before are known to have all the rows that are wanted.
    bool is_needed() const { return index_ <= rows_.exhausted_ && rows_.limit_ > 0; }

    /// Splits the morsel's rows. Nothing if none is wanted, or if an earlier morsel has failed.
    template <class Morsel>
    std::optional<Share> split(Morsel& morsel) {
      if (index_ > 0) morsel.split_on_guess();
      const std::optional<Place> place = ticket_.take([&](Place& next) {
        morsel.split(next.offset);
        next = {morsel.next_start(), next.row + morsel.rows()};
      });
      if (!place || place->row >= rows_.limit_) return {};
      const int64_t wanted = rows_.limit_ - place->row;
      if (morsel.rows() >= wanted) rows_.exhausted_ = index_;
      return Share{place->row, std::min(morsel.rows(), wanted), wanted};
    }

   private:
    RowRelay& rows_;
    const int64_t index_;
    Relay<Place>::Ticket ticket_;
  };

  RowRelay(int64_t start, int64_t limit) : limit_(limit), relay_({start, 0}) {
    expect(limit >= 0, "a number of rows");
  }

  int64_t limit() const { return limit_; }

  /// Where the row after the last one starts, once every morsel has been split.
  int64_t next_start() const { return relay_.last().offset; }

 private:
  const int64_t limit_;
  Relay<Place> relay_;
  /// The morsel that has the last row wanted.
  std::atomic<int64_t> exhausted_{kNever};
};

}  // namespace sunbear::csv
