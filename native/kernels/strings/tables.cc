#include "kernels/strings/tables.h"

#include <algorithm>
#include <charconv>

#include "text/code_points.h"

namespace sunbear::strings {
namespace {

std::string_view text_of(const Spec& spelling) {
  return spelling.is_null() ? std::string_view() : spelling.text();
}

}  // namespace

CodePointSet::CodePointSet(const Spec& spelling) {
  const std::string_view ranges = text_of(spelling);
  for (size_t at = 0; at < ranges.size();) {
    const char32_t first = text::next_code_point(ranges, at);
    expect(at < ranges.size(), "the end of a range");
    const char32_t end = text::next_code_point(ranges, at) + 1;
    expect(first < end && (edges_.empty() || edges_.back() <= first), "ranges in order");
    edges_.insert(edges_.end(), {first, end});
    for (char32_t point = first; point < std::min(end, kDirect); ++point) direct_[point] = true;
  }
}

bool CodePointSet::search(char32_t point) const {
  return (std::ranges::upper_bound(edges_, point) - edges_.begin()) % 2 == 1;
}

CodePointMap::CodePointMap(const Spec& spelling) {
  const std::string_view entries = text_of(spelling);
  const char* const end = entries.data() + entries.size();
  for (size_t at = 0; at < entries.size();) {
    const char32_t point = text::next_code_point(entries, at);
    size_t size = 0;
    const char* colon = std::from_chars(entries.data() + at, end, size).ptr;
    expect(size < static_cast<size_t>(end - colon), "a whole replacement");
    replacements_.emplace_back(colon + 1, size);
    at = colon + 1 + size - entries.data();

    if (point / kPage >= pages_.size()) pages_.resize(point / kPage + 1);
    uint32_t& page = pages_[point / kPage];
    if (page == 0) {
      page = slots_.size();
      slots_.resize(page + kPage);
    }
    slots_[page + point % kPage] = replacements_.size();
  }
}

}  // namespace sunbear::strings
