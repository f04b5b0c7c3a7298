#pragma once

#include <functional>

#include "core/array.h"
#include "parquet/read/page_header.h"

namespace sunbear::parquet::reader {

/// One of Parquet's physical types. Byte arrays and INT96 are Text, whatever their bytes are.
struct Physical {
  Type type;
  /// Bytes in a value; 0 for a boolean, and for a byte array whose size varies.
  int64_t size;
};

/// Gives a page's next `count` values, which are more than none. Missing ones are not stored.
using Values = std::function<Array(int64_t count)>;

/// For any encoding but those of a dictionary's codes. The bytes must outlive the result.
Values open_values(Physical physical, Encoding encoding, Bytes bytes);

/// Gives the entries that the codes in `bytes` stand for.
Values open_codes(const Array& dictionary, Bytes bytes);

}  // namespace sunbear::parquet::reader
