#pragma once

#include <stdexcept>
#include <string>

namespace sunbear {

/// A failure of one query. The binding throws it as the `SunbearError` that its kind names.
class Error : public std::runtime_error {
 public:
  enum class Kind { Value, DType, Index, Overflow, Parser, Memory, File, Abort, Internal };

  Error(Kind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}
  Kind kind() const { return kind_; }

 private:
  Kind kind_;
};

[[noreturn]] void fail(Error::Kind kind, const std::string& message);
[[noreturn]] void broken_contract(const char* expected);

/// Checks what the planner promises. A stage is untrusted data, so this is never compiled out.
inline void expect(bool holds, const char* expected) {
  if (!holds) [[unlikely]]
    broken_contract(expected);
}

}  // namespace sunbear
