// The molecules that exist at 1 ps.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/math/vector.hpp"
#include "kernels/records/digest.hpp"
#include "kernels/runtime/host_scratch.hpp"

namespace spur {

/// An index into a run's list of species.
using SpeciesId = std::uint8_t;

constexpr int max_species = 64;

/// The molecules of a batch, history after history, each history in its canonical order.
struct SpeciesBatch {
  std::vector<double> x_nm, y_nm, z_nm;
  std::vector<SpeciesId> species;
  std::vector<std::uint32_t> first{0};  // each history's first row, then the number of rows

  std::uint32_t size() const { return static_cast<std::uint32_t>(species.size()); }
  Position position_nm(std::uint32_t row) const { return {x_nm[row], y_nm[row], z_nm[row]}; }

  void push_back(SpeciesId kind, Position position_nm) {
    x_nm.push_back(position_nm.x);
    y_nm.push_back(position_nm.y);
    z_nm.push_back(position_nm.z);
    species.push_back(kind);
  }

  void end_history() { first.push_back(size()); }

  /// Empties the batch and makes room for `rows`.
  void restart(std::size_t rows) {
    restart_columns(rows, x_nm, y_nm, z_nm, species);
    first.assign(1, 0);
  }
};

/// What a stage reports of a batch when no positions are asked for.
struct StageTally {
  std::vector<std::uint32_t> counts;  // history after history
  Digest digest = 0;
};

}  // namespace spur
