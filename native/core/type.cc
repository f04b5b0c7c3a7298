#include "core/type.h"

#include <iterator>

namespace sunbear {
namespace {

constexpr const char* kNames[] = {"bool",   "int8",   "int16",  "int32",   "int64",   "uint8",
                                  "uint16", "uint32", "uint64", "float32", "float64", "str"};

}  // namespace

Type type_named(std::string_view name) {
  for (size_t i = 0; i < std::size(kNames); ++i) {
    if (name == kNames[i]) return static_cast<Type>(i);
  }
  broken_contract("the name of a type");
}

const char* name_of(Type type) { return kNames[static_cast<int>(type)]; }

}  // namespace sunbear
