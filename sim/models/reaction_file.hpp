// A chemical model file, read and checked. docs/models.md describes its keys.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kernels/chemistry/model.hpp"
#include "sim/models/species.hpp"

namespace spur {

struct SpeciesEntry {
  Setting origin;  // its name is the species'
  Composition composition;
  std::optional<double> diffusion_nm2_per_ps, radius_nm;
};

/// Water is left out of the reactants and products.
struct ReactionEntry {
  Setting origin;  // its name is the equation
  std::vector<std::string> reactants, products;
  double rate = 0;  // 1/s; or 1/(M s) for each pair, which for A + A is the rate at which A is lost
  std::optional<chemistry::PairRule> encounter = {};  // if two of a track's molecules can meet so
};

struct ReactionFile {
  std::string text;
  double pKw = 14;
  std::vector<SpeciesEntry> species;
  std::vector<ReactionEntry> reactions;

  /// Null if there is none.
  const SpeciesEntry* find(std::string_view name) const;
  std::vector<std::string> species_names() const;
};

/// With `uses_spin`, only a quarter of the pairs react in the reactions that are marked for it.
ReactionFile read_reaction_file(std::string_view text, const std::string& name, bool uses_spin);

}  // namespace spur
