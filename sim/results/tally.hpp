// Exact sums over histories, and the yields and errors that follow from them.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace spur {

using Sum = __uint128_t;

/// A cell is one species at one time, or one reaction. A sample is a run of histories that share
/// one track: n is its count over all of them, and E the energy that one of them deposits, in
/// micro-eV.
class Tally {
 public:
  struct Cell {
    Sum n = 0, n_squared = 0, n_times_energy = 0;
  };

  Tally(std::size_t cell_count, std::uint32_t histories_per_sample);

  /// `counts` are those of every cell, in pieces. The histories of a sample must come together.
  /// Throws if a sum would overflow.
  void add_history(std::initializer_list<std::span<const std::uint32_t>> counts,
                   std::uint64_t deposited_ueV);

  const std::vector<Cell>& cells() const { return cells_; }
  std::uint64_t samples() const { return samples_; }
  std::uint32_t histories_per_sample() const { return histories_per_sample_; }
  Sum energy() const { return energy_; }
  Sum energy_squared() const { return energy_squared_; }

  /// Over all histories.
  double deposited_eV() const;

  /// Total count over total energy, per 100 eV.
  double yield(std::size_t cell) const;

  /// Of that ratio, from the scatter between samples; NaN with fewer than two.
  double standard_error(std::size_t cell) const;

 private:
  std::vector<Cell> cells_;
  std::uint32_t histories_per_sample_;
  std::uint64_t samples_ = 0;
  Sum energy_ = 0, energy_squared_ = 0;
  std::vector<std::uint64_t> open_counts_;
  std::uint32_t open_histories_ = 0;
};

}  // namespace spur
