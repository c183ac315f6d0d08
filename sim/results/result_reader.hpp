// Reads a result file.
#pragma once

#include <filesystem>

#include "sim/results/summary.hpp"

namespace spur {

/// Throws InputError for a file that is damaged, is no result, or has a newer format.
Summary read_summary(const std::filesystem::path& path);

}  // namespace spur
