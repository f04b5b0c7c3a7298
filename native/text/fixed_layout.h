#pragma once

#include <cstring>
#include <optional>
#include <string_view>

#include "text/parse_time.h"

namespace sunbear::text {

/// Times whose every digit has a place of its own, as a program writes them. They are checked
/// eight bytes at a time, and read with no branch.
class FixedLayout {
 public:
  /// In `pattern`, `YYYY`, `MM`, `DD`, `hh`, `mm`, `ss` and up to nine `f` stand for digits, and
  /// the rest for itself. Nothing unless it has a whole date, and from 8 to 40 bytes.
  static std::optional<FixedLayout> of_pattern(std::string_view pattern);

  /// The layout of a time in ISO 8601, with the same offset from UTC.
  static std::optional<FixedLayout> like(std::string_view example);

  /// What all its times have in common: their offset and their number of decimals.
  const WrittenTime& shared() const { return shared_; }

  /// Whether the text has digits where the layout does, and the rest alike.
  [[gnu::always_inline]] bool fits(std::string_view text) const {
    if (text.size() != size_) return false;
    uint64_t faults = 0;
    for (size_t w = 0; w < word_count_; ++w) {
      uint64_t word;
      std::memcpy(&word, text.data() + words_[w].at, 8);
      word ^= words_[w].zeros;
      faults |=
          ((word | (word + 0x7676767676767676)) & 0x8080808080808080) | (word & words_[w].marks);
    }
    return faults == 0;
  }

  /// Takes text that fits. False for a time that does not exist.
  [[gnu::always_inline]] bool read(std::string_view text, WrittenTime& time) const {
    const auto pair = [&](size_t at) -> uint32_t {
      return 10 * text[at] + text[at + 1] - 11 * '0';
    };
    const auto part = [&](Part it) { return pair(places_[it]) & kept_[it]; };
    const uint32_t year = 100 * pair(places_[kYear]) + pair(places_[kYear] + 2);
    const uint32_t month = pair(places_[kMonth]), day = pair(places_[kDay]);
    const uint32_t hour = part(kHour), minute = part(kMinute), second = part(kSecond);
    if ((year == 0) | (month - 1 > 11) | (day == 0) | (hour > 23) | (minute > 59) | (second > 59))
      return false;
    if (day > kLastDays[month] && !exists({year, int(month), int(day)})) return false;

    // Years start in March here, so that a leap day comes last.
    const uint32_t years = year - (month <= 2);
    const int64_t days = 1461 * years / 4 - years / 100 + years / 400 + kFromMarch[month] + day;
    time = shared_;
    time.seconds = (days - 719469) * kSecondsPerDay + 3600 * hour + 60 * minute + second;
    for (int k = 0; k < shared_.decimals; ++k)
      time.nanoseconds = 10 * time.nanoseconds + (text[places_[kFraction] + k] - '0');
    time.nanoseconds *= fraction_scale_;
    return true;
  }

 private:
  enum Part { kYear, kMonth, kDay, kHour, kMinute, kSecond, kFraction, kParts };
  static constexpr uint8_t kLastDays[] = {0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
  static constexpr uint16_t kFromMarch[] = {0,   306, 337, 0,   31,  61, 92,
                                            122, 153, 184, 214, 245, 275};

  size_t size_ = 0, word_count_ = 0;
  struct {
    size_t at;
    /// The pattern with 0 for each digit, and a mask of its other bytes.
    uint64_t zeros, marks;
  } words_[5] = {};
  size_t places_[kParts] = {};
  /// All ones for a part that the layout has.
  uint32_t kept_[kParts] = {};
  WrittenTime shared_;
  int32_t fraction_scale_ = 1'000'000'000;
};

}  // namespace sunbear::text
