// The reactions that can take place in one run: a model file's, in a deck's solution.
#pragma once

#include <string>
#include <vector>

#include "sim/models/chemistry_settings.hpp"
#include "sim/models/reaction_file.hpp"

namespace spur {

struct ChemistryModel {
  std::string text;
  std::vector<std::string>
      equations;  // of the physics' reactions; "(bulk)" marks the solution's part
  chemistry::Model physics;
};

/// Checks the deck's solutes against the file. Quick, so that it can precede the reading of tracks.
void check_solutes(const ReactionFile& file, const ChemistrySettings& settings);

/// Adds to `species` every product that those in it can lead to. Any that the file lacks is inert.
ChemistryModel build_chemistry(const ReactionFile& file, const ChemistrySettings& settings,
                               SpeciesList& species);

/// The start time, `points_per_decade` steps to each power of ten, and the end time.
std::vector<double> time_grid_ps(const ChemistrySettings& settings);

}  // namespace spur
