// Reactions of one molecule with the water and its solutes.
#pragma once

#include <limits>

#include "kernels/chemistry/model.hpp"
#include "kernels/math/distributions.hpp"
#include "kernels/math/random.hpp"

namespace spur::chemistry {

constexpr double no_time_ps = std::numeric_limits<double>::infinity();

/// `lump_ps` is when the molecule's equilibrium is lumped, or `no_time_ps`. Decay has no memory,
/// so from then on its time is simply drawn again.
SPUR_HOST_DEVICE inline double death_time_ps(const SpeciesRule& rule, double birth_ps,
                                             double lump_ps, Draws molecule) {
  if (rule.channels.count == 0) return no_time_ps;
  const RandomWords words = molecule(Purpose::lifetime);
  const double death_ps = birth_ps + exponential(words[0]) / rule.channels.rate_per_ps;
  if (death_ps < lump_ps) return death_ps;
  if (rule.lumped_channels.count == 0) return no_time_ps;
  return lump_ps + exponential(words[1]) / rule.lumped_channels.rate_per_ps;
}

SPUR_HOST_DEVICE inline Channel choose_channel(const ModelView& model, const ChannelSet& set,
                                               Draws molecule) {
  const float u = uniform(molecule(Purpose::lifetime)[2]);
  std::uint32_t i = 0;
  while (i + 1 < set.count && u > model.channels[set.first + i].cumulative_probability) ++i;
  return model.channels[set.first + i];
}

}  // namespace spur::chemistry
