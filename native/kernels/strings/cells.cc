#include "kernels/strings/cells.h"

#include "core/pages.h"
#include "kernels/gather.h"
#include "kernels/keys/groups.h"
#include "simd/dispatch.h"

namespace sunbear::strings {

Array on_entries(Kernel kernel, const Array& cells, const Spec& call) {
  expect(cells.type == Type::Text, "text");
  if (!cells.dictionary || cells.dictionary->length >= cells.length)
    return kernel(decoded(cells), call);
  Array results = kernel(*cells.dictionary, call);
  // Entries may have become equal, which those of a dictionary never are.
  if (results.type == Type::Text) results = dictionary_encoded(results, Context{});
  return gather(results, codes_of(cells));
}

bool is_ascii(std::string_view bytes) {
  return simd::vectorized([=](auto) {
    uint8_t all = 0;
    for (const char byte : bytes) all |= byte;
    return all < 0x80;
  });
}

int64_t affordable(double bytes) {
  if (bytes > pages::kSize) pages::check_room(bytes, "the text");
  return static_cast<int64_t>(bytes);
}

}  // namespace sunbear::strings
