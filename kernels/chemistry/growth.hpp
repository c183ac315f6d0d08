// What happens when a history does not come to its end.
#pragma once

#include <stdexcept>

#include "kernels/chemistry/event_loop.hpp"

namespace spur::chemistry {

/// The layout to try next. Throws if the reactions multiply or cycle without end.
inline ArenaLayout grown(ArenaLayout layout, Ending ending) {
  constexpr std::uint32_t most_growth = 64;
  if (ending == Ending::out_of_steps) {
    throw std::runtime_error(
        "a track passed the limit of 1e6 reactions plus 2000 for each of its molecules. The "
        "reaction "
        "set has a fast cycle that is no equilibrium: remove it, or end earlier.");
  }
  if (layout.growth >= most_growth) {
    throw std::runtime_error(
        "a track's molecules grew to over 64 times their number. The reaction set has a branching "
        "chain: remove it, or end earlier.");
  }
  return {2 * layout.growth};
}

}  // namespace spur::chemistry
