#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "core/spec.h"

namespace sunbear::csv {

/// The spellings of a missing value in one column.
class Missing {
 public:
  explicit Missing(const Spec& spellings) {
    for (const Spec& spelling : spellings.list()) {
      const std::string& word = words_.emplace_back(spelling.text());
      has_empty_ |= word.empty();
      if (word.empty()) continue;
      sizes_[static_cast<uint8_t>(word[0])] |= size_bit(word);
      has_figures_ |= word.find_first_not_of("0123456789.,+-: TZ") == word.npos;
    }
  }

  bool contains(std::string_view value) const {
    if (value.empty()) return has_empty_;
    return (sizes_[static_cast<uint8_t>(value[0])] & size_bit(value)) &&
           std::ranges::find(words_, value) != words_.end();
  }

  /// Whether a spelling is made of what numbers and times are.
  bool has_figures() const { return has_figures_; }

 private:
  static uint16_t size_bit(std::string_view word) { return 1 << (word.size() & 15); }

  std::vector<std::string> words_;
  /// For each first byte, the sizes that words have: most values are ruled out by this alone.
  std::array<uint16_t, 256> sizes_{};
  bool has_empty_ = false;
  bool has_figures_ = false;
};

}  // namespace sunbear::csv
