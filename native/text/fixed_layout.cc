#include "text/fixed_layout.h"

#include <algorithm>
#include <string>

#include "text/time_tokens.h"

namespace sunbear::text {

std::optional<FixedLayout> FixedLayout::of_pattern(std::string_view pattern) {
  constexpr std::string_view kLetters = "YMDhmsf";
  FixedLayout layout;
  if (pattern.size() < 8 || pattern.size() > 8 * std::size(layout.words_)) return {};
  std::string zeros(pattern), marks(pattern.size(), '\xff');
  for (int part = kYear; part < kParts; ++part) {
    const size_t at = pattern.find(kLetters[part]);
    if (at == pattern.npos && part <= kDay) return {};
    if (at == pattern.npos) continue;
    const size_t digits = pattern.rfind(kLetters[part]) + 1 - at;
    const bool fits = part == kFraction ? digits <= 9 : digits == (part == kYear ? 4 : 2);
    if (!fits || pattern.substr(at, digits).find_first_not_of(kLetters[part]) != pattern.npos)
      return {};
    zeros.replace(at, digits, digits, '0');
    marks.replace(at, digits, digits, '\0');
    layout.places_[part] = at;
    layout.kept_[part] = ~uint32_t{0};
    if (part == kFraction) layout.shared_.decimals = digits;
  }
  for (int k = 0; k < layout.shared_.decimals; ++k) layout.fraction_scale_ /= 10;
  layout.size_ = pattern.size();
  for (size_t at = 0; at < pattern.size(); at += 8) {
    auto& word = layout.words_[layout.word_count_++];
    word.at = std::min(at, pattern.size() - 8);
    std::memcpy(&word.zeros, &zeros[word.at], 8);
    std::memcpy(&word.marks, &marks[word.at], 8);
  }
  return layout;
}

std::optional<FixedLayout> FixedLayout::like(std::string_view example) {
  const std::optional<WrittenTime> time = parse_iso_time(example);
  // A twelve-hour clock has an M.
  if (!time || example.find_first_of("Mm") != example.npos) return {};
  constexpr std::string_view kLongest = "YYYY-MM-DD hh:mm:ss.fffffffff";
  std::string pattern(example);
  for (size_t i = 0; i < std::min(pattern.size(), kLongest.size()); ++i) {
    if (is_letter(kLongest[i]) && is_digit(pattern[i]))
      pattern[i] = kLongest[i];
    else if (pattern[i] != kLongest[i] && i != 10)
      break;
  }
  std::optional<FixedLayout> layout = of_pattern(pattern);
  if (layout) layout->shared_.offset = time->offset;
  return layout;
}

}  // namespace sunbear::text
