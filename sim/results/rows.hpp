// The tables of a result that grow with the run: its tracks, and their events and species.
#pragma once

#include <string>
#include <vector>

#include "kernels/records/events.hpp"
#include "kernels/records/species.hpp"

namespace spur {

/// Any number of consecutive rows of each table.
struct Rows {
  struct Tracks {
    std::vector<std::int64_t> track;
    std::vector<double> deposited_eV;
    std::vector<double> energy_eV, remaining_eV, path_nm;  // of the primary, if Spur followed it
  } tracks;

  struct Events : EventColumns {
    std::vector<std::int64_t> track;
  } events;

  struct Species {
    std::vector<std::int64_t> track;
    std::vector<std::uint32_t> repeat;
    std::vector<double> x_nm, y_nm, z_nm;
    std::vector<SpeciesId> species;
  } species;

  /// Calls `visit(table, name, units, column)`.
  static void for_each_column(auto& rows, auto visit) {
    visit("tracks", "track", "1", rows.tracks.track);
    visit("tracks", "deposited_eV", "eV", rows.tracks.deposited_eV);
    visit("tracks", "energy_eV", "eV", rows.tracks.energy_eV);
    visit("tracks", "remaining_eV", "eV", rows.tracks.remaining_eV);
    visit("tracks", "path_nm", "nm", rows.tracks.path_nm);
    visit("events", "track", "1", rows.events.track);
    visit("events", "x_nm", "nm", rows.events.x_nm);
    visit("events", "y_nm", "nm", rows.events.y_nm);
    visit("events", "z_nm", "nm", rows.events.z_nm);
    visit("events", "state", "", rows.events.state);
    visit("events", "energy_eV", "eV", rows.events.energy_eV);
    visit("events", "parent", "1", rows.events.parent);
    visit("species", "track", "1", rows.species.track);
    visit("species", "repeat", "1", rows.species.repeat);
    visit("species", "x_nm", "nm", rows.species.x_nm);
    visit("species", "y_nm", "nm", rows.species.y_nm);
    visit("species", "z_nm", "nm", rows.species.z_nm);
    visit("species", "species", "", rows.species.species);
  }

  static void fields(auto& self, auto& archive) {
    for_each_column(self,
                    [&](const char*, const char*, const char*, auto& column) { archive(column); });
  }
};

}  // namespace spur
