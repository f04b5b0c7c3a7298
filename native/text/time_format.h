#pragma once

#include <string>
#include <vector>

#include "core/spec.h"
#include "text/fixed_layout.h"

namespace sunbear::text {

/// A format of `strftime` and `strptime`, in English. lib/values/time-format.ts cuts it into steps.
class TimeFormat {
 public:
  /// A time to print.
  struct Moment {
    /// On the wall clock, since 1970-01-01.
    int64_t seconds;
    int32_t nanoseconds;
    /// Seconds east of UTC, if it has a zone.
    std::optional<int32_t> offset;
    std::string_view zone;
  };

  explicit TimeFormat(const Spec& steps);

  /// The most bytes that `print` touches, for a zone with a name of this size.
  size_t room(size_t zone_size) const { return literal_bytes_ + steps_.size() * (64 + zone_size); }

  /// Returns the end of its text.
  char* print(char* out, const Moment& moment) const;

  /// For a format of figures alone: how it writes them with their zeros.
  std::optional<FixedLayout> layout() const;

  /// With `exact`, the format must take up the whole text; or else the first part of it that it
  /// can.
  std::optional<WrittenTime> parse(std::string_view text, bool exact) const;

 private:
  struct Step {
    /// The letter of a directive, or 0 for `literal`.
    char code;
    /// The flag between `%` and the letter, or 0.
    char flag;
    std::string literal;
  };

  std::optional<WrittenTime> take_time(std::string_view& text) const;

  std::vector<Step> steps_;
  size_t literal_bytes_ = 0;
};

}  // namespace sunbear::text
