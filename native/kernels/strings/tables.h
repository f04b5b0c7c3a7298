#pragma once

#include <bitset>
#include <string_view>
#include <vector>

#include "core/spec.h"

/// What kernels know of Unicode comes with the call, spelt by lib/values/unicode.ts. A table takes
/// microseconds to read, and an absent one is empty.
namespace sunbear::strings {

/// Spelt as the first and the last character of each range, in order.
class CodePointSet {
 public:
  explicit CodePointSet(const Spec& spelling);

  bool has(char32_t point) const { return point < kDirect ? direct_[point] : search(point); }

 private:
  static constexpr char32_t kDirect = 0x800;

  bool search(char32_t point) const;

  std::bitset<kDirect> direct_;
  /// Where each range starts, and where the gap after it does.
  std::vector<char32_t> edges_;
};

/// Spelt, for each entry, as a character, the size in bytes of its replacement, a colon and the
/// replacement. It refers to the spelling.
class CodePointMap {
 public:
  explicit CodePointMap(const Spec& spelling);

  std::string_view at(char32_t point, std::string_view otherwise) const {
    if (point / kPage >= pages_.size()) return otherwise;
    const uint32_t slot = slots_[pages_[point / kPage] + point % kPage];
    return slot == 0 ? otherwise : replacements_[slot - 1];
  }

 private:
  static constexpr char32_t kPage = 128;

  /// The first slot of each page of code points. Those with no entry share the first page.
  std::vector<uint32_t> pages_;
  std::vector<uint32_t> slots_ = std::vector<uint32_t>(kPage);
  std::vector<std::string_view> replacements_;
};

}  // namespace sunbear::strings
