#include "kernels/strings/marks.h"

#include "platform/platform.h"
#include "text/code_points.h"

namespace sunbear::strings {
namespace {

Marks candidates_for(std::string_view needle, std::string_view bytes) {
  expect(!needle.empty(), "text to find");
  const size_t middle = needle.size() / 2;
  const size_t last = needle.size() - 1;
  return {bytes, std::max<int64_t>(0, bytes.size() - last),
          [=, a = needle[0], b = needle[middle], c = needle[last]](const char* at) {
            return (at[0] == a) & (at[middle] == b) & (at[last] == c);
          }};
}

}  // namespace

Marks wide_characters(std::string_view bytes) {
  return {bytes, std::ssize(bytes), [](const char* at) { return uint8_t(*at) >= 0xc0; }};
}

Marks spaces_in(std::string_view bytes, const CodePointSet& wide) {
  Marks spaces(bytes, bytes.size(), [](const char* at) {
    return (uint8_t(*at - '\t') <= '\r' - '\t') | (uint8_t(*at - 0x1c) <= ' ' - 0x1c);
  });
  const Marks leads = wide_characters(bytes);
  const char* const end = bytes.data() + bytes.size();
  for (const char* at = bytes.data(); (at = leads.first(at, end));) {
    size_t size = 0;
    const bool is_space = wide.has(text::next_code_point({at, end}, size));
    for (size_t i = 0; is_space && i < size; ++i) spaces.set(at + i);
    at += size;
  }
  return spaces;
}

Finder::Finder(std::string_view bytes, std::string_view needle)
    : needle_(needle), candidates_(candidates_for(needle, bytes)) {}

const char* Finder::first_of_long(const char* from, const char* end) const {
  return platform::find_bytes({from, end}, needle_);
}

}  // namespace sunbear::strings
