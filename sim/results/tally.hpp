// Exact sums over histories, and the yields and errors that follow from them.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

namespace spur {

using Sum = __uint128_t;

/// A cell is one species at one time, or one reaction. A sample is a run of histories that share
/// one track: n is its count over all of them, and E the energy that one of them deposits, in
/// micro-eV. Adding throws if a sum would overflow.
struct Tally {
  struct Cell {
    Sum n = 0, n_squared = 0, n_times_energy = 0;
  };

  /// A sample with histories still to come.
  struct OpenSample {
    std::uint32_t histories = 0;
    std::uint64_t deposited_ueV = 0;
    std::vector<std::uint64_t> counts;

    static void fields(auto& self, auto& archive) {
      archive(self.histories, self.deposited_ueV, self.counts);
    }
  };

  std::vector<Cell> cells;
  std::uint32_t histories_per_sample = 1;
  std::uint64_t samples = 0;
  Sum energy = 0, energy_squared = 0;
  std::map<std::uint64_t, OpenSample> open_samples = {};

  static void fields(auto& self, auto& archive) {
    archive(self.cells, self.histories_per_sample, self.samples, self.energy, self.energy_squared,
            self.open_samples);
  }

  /// `counts` are those of every cell, in pieces. `history` is its number in the whole run.
  void add_history(std::uint64_t history,
                   std::initializer_list<std::span<const std::uint32_t>> counts,
                   std::uint64_t deposited_ueV);

  /// `other` holds other histories of the same run.
  void add(const Tally& other);

  /// Over all histories.
  double deposited_eV() const;

  /// Total count over total energy, per 100 eV; NaN without energy.
  double yield(std::size_t cell) const;

  /// Of that ratio, from the scatter between samples; NaN with fewer than two.
  double standard_error(std::size_t cell) const;
};

}  // namespace spur
