// The identity of the result format. docs/results.md specifies it.
#pragma once

#include <cstdint>
#include <string_view>

namespace spur {

constexpr std::string_view result_format = "spur-result";
constexpr std::int64_t result_format_version = 1;

}  // namespace spur
