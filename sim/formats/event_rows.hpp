// What every reader of an event format produces.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <string_view>
#include <vector>

#include "kernels/records/events.hpp"
#include "sim/formats/track_store.hpp"

namespace spur {

/// In the order of State.
constexpr std::array<std::string_view, 12> state_names{
    "ion_1b1",  "ion_3a1",        "ion_1b2",        "ion_2a1",     "ion_1a1",    "exc_a1b1",
    "exc_b1a1", "exc_rydberg_ab", "exc_rydberg_cd", "exc_diffuse", "attachment", "electron"};

/// A kilometre. A double still resolves 0.0002 nm there.
constexpr double max_coordinate_nm = 1e12;

struct EventRow {
  Position position_nm;
  double energy_eV;
  std::uint64_t line;  // or, in a binary file, the record, from 1
  std::int32_t parent;
  State state;
};

struct EventRows {
  std::string_view format;
  std::string_view fitting_model;            // of pre-chemistry
  std::vector<std::filesystem::path> files;  // a row's line is in the first
  bool has_parents = false;
  TrackStore<EventRow> store = {};
};

}  // namespace spur
