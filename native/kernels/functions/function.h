#pragma once

#include <span>
#include <string_view>

#include "core/array.h"
#include "core/spec.h"

namespace sunbear {

using Arguments = std::span<const Array>;

/// A function of one morsel's cells. TypeScript has already cast its arguments to fitting types.
struct Function {
  /// A constant is an array of one cell. This says what the kernel is given.
  enum class Takes {
    /// Arguments of one length: constants have been repeated.
    Columns,
    /// Arguments of one length, or of one cell.
    Constants,
    /// Whatever there is: these are blocks, whose lengths the kernel checks against their widths.
    Blocks,
  };

  std::string_view name;
  /// -1 for one or more.
  int arity;
  Takes takes;
  /// `call` is the instruction, which holds any parameters.
  Array (*kernel)(Arguments arguments, const Spec& call);

  Array operator()(Arguments arguments, const Spec& call) const;
};

const Function& function_named(std::string_view name);

/// The length of a result: that of the arguments that are not constants.
int64_t broadcast_length(Arguments arguments);

/// `array`, or its one cell `length` times.
Array broadcast(const Array& array, int64_t length);

/// Each family's table, defined beside its kernels.
std::span<const Function> arithmetic_functions();
std::span<const Function> block_functions();
std::span<const Function> cast_functions();
std::span<const Function> collation_functions();
std::span<const Function> comparison_functions();
std::span<const Function> list_functions();
std::span<const Function> decimal_functions();
std::span<const Function> evidence_functions();
std::span<const Function> logic_functions();
std::span<const Function> math_functions();
std::span<const Function> object_functions();
std::span<const Function> text_functions();
std::span<const Function> zone_functions();

}  // namespace sunbear
