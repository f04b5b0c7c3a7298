#include "core/error.h"

namespace sunbear {

void fail(Error::Kind kind, const std::string& message) { throw Error(kind, message); }

void broken_contract(const char* expected) {
  fail(Error::Kind::Internal, std::string("malformed stage: expected ") + expected);
}

}  // namespace sunbear
