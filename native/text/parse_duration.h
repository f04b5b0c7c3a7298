#pragma once

#include <optional>
#include <string_view>

namespace sunbear::text {

/// Nanoseconds in `1h`, `1.5 hours`, `1h30min`, `-1 days +23:00:00`, `00:01:30.5` or `P1DT2H`; or
/// in a bare integer. lib/values/duration-text.ts reads one value by the same rules.
std::optional<__int128> parse_duration(std::string_view text);

}  // namespace sunbear::text
