// A caller's tracks, checked as the rows of a file would be.
#pragma once

#include <spur/spur.hpp>

#include "sim/formats/event_rows.hpp"

namespace spur {

EventRows rows_from_memory(const std::vector<Track>& tracks);

}  // namespace spur
