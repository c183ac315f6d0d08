// All that a run adds up. Sums of integers, so any way of splitting a run gives the same totals.
#pragma once

#include <array>
#include <map>
#include <string>

#include "kernels/records/digest.hpp"
#include "sim/results/summary.hpp"
#include "sim/results/tally.hpp"

namespace spur {

struct Totals {
  enum Count : std::uint8_t { histories, events, discarded, below_range, untracked_ueV, path_pm };

  struct CountName {
    const char *name, *units;
  };
  static constexpr std::array<CountName, 6> count_names{{{"histories", "1"},
                                                         {"events", "1"},
                                                         {"discarded", "1"},
                                                         {"below_range", "1"},
                                                         {"untracked_energy", "ueV"},
                                                         {"path", "pm"}}};

  /// Its cells are each species at each time, and then each reaction.
  Tally tally;
  std::array<Sum, count_names.size()> counts{};
  std::map<std::string, Digest> stage_digests = {};

  static void fields(auto& self, auto& archive) {
    archive(self.tally, self.counts, self.stage_digests);
  }

  void add(const Totals& other);

  std::uint64_t history_count() const { return static_cast<std::uint64_t>(counts[histories]); }

  /// Of all stages together, in hexadecimal.
  std::string digest() const;
};

std::string hexadecimal(Digest digest);

/// Fills in all the numbers of a summary that only describes its run so far.
void enter_totals(const Totals& totals, Summary& summary);

/// The same for each point of a run, and for a series also its sums.
void enter_totals(std::span<const Totals> points, Summary& summary);

}  // namespace spur
