// Room for a batch's tracks, from what each can deposit. It is an upper bound, so nothing
// overflows.
#pragma once

#include <span>
#include <vector>

#include "kernels/transport/source.hpp"

namespace spur::transport {

/// Each track's first row, then the number of rows. `measured` is empty for whole tracks, which
/// deposit their energy at most. Throws BatchTooLarge if the rows cannot be numbered.
std::vector<std::uint32_t> lay_out_tracks(std::span<const Primary> primaries,
                                          std::span<const TrackRecord> measured);

std::vector<HistoryRows> filled_rows(std::span<const Primary> primaries,
                                     std::span<const std::uint32_t> first,
                                     std::span<const TrackRecord> tracks);

}  // namespace spur::transport
