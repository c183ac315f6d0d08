// Spur's species CSV, track,x_nm,y_nm,z_nm,species: molecules at 1 ps, checked from end to end.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "sim/formats/deposits.hpp"
#include "sim/formats/track_store.hpp"
#include "sim/models/species.hpp"

namespace spur {

class SpeciesFile {
 public:
  /// The file may hold the species of the list, and the `others`, which are then added to it.
  SpeciesFile(const std::filesystem::path& path, SpeciesList& species,
              const std::vector<std::string>& others, const Notes& notes);

  /// Without deposits.
  std::vector<TrackInfo> tracks() const;

  /// Adds the track as one more history. Safe from any thread.
  void append_track(std::size_t track, SpeciesBatch& batch) const;

 private:
  struct Row {
    Position position_nm;
    std::uint64_t species;
  };

  TrackStore<Row> store_;
};

}  // namespace spur
