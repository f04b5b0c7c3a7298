#pragma once

#include "kernels/functions/function.h"

/// The functions behind the `str` accessor. Text is measured by code point, and a missing cell
/// gives a missing one.
namespace sunbear {

std::span<const Function> letter_functions();
std::span<const Function> paired_text_functions();
std::span<const Function> search_functions();
std::span<const Function> split_functions();
std::span<const Function> substring_functions();

}  // namespace sunbear
