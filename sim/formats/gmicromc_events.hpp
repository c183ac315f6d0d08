// gMicroMC's binary event list: phyint.dat with phyfloat.dat. A pair of files is one track.
#pragma once

#include <optional>

#include "sim/formats/event_rows.hpp"

namespace spur {

/// The integer half of the pair, if `path` is either half.
std::optional<std::filesystem::path> find_gmicromc_integers(const std::filesystem::path& path);

void read_gmicromc_events(const std::filesystem::path& integers_path, EventRows& rows);

}  // namespace spur
