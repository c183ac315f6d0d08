#include "sim/results/totals.hpp"

#include <fmt/format.h>

#include <limits>

namespace spur {

std::string hexadecimal(Digest digest) { return fmt::format("{:016x}", digest); }

void Totals::add(const Totals& other) {
  tally.add(other.tally);
  for (std::size_t i = 0; i < counts.size(); ++i) counts.at(i) += other.counts.at(i);
  for (const auto& [stage, digest] : other.stage_digests) stage_digests[stage] += digest;
}

std::string Totals::digest() const {
  Digest digest = 1;
  for (const char* stage : {"transport", "prechemistry", "chemistry"}) {
    if (stage_digests.contains(stage)) digest = hash_step(digest, stage_digests.at(stage));
  }
  return hexadecimal(digest);
}

void enter_totals(const Totals& totals, Summary& summary) {
  const Tally& tally = totals.tally;
  const auto count = [&](Totals::Count which) { return totals.counts.at(which); };
  summary.tracks = totals.history_count();
  summary.events = static_cast<std::uint64_t>(count(Totals::events));
  summary.discarded = static_cast<std::uint64_t>(count(Totals::discarded));
  summary.below_range = static_cast<std::uint64_t>(count(Totals::below_range));
  summary.untracked_eV = static_cast<double>(count(Totals::untracked_ueV)) / 1e6;
  summary.deposited_eV = tally.deposited_eV();
  const double path_nm = static_cast<double>(count(Totals::path_pm)) / 1e3;
  summary.let_keV_per_um = path_nm > 0 ? summary.deposited_eV / path_nm : not_known;
  summary.digest = totals.digest();
  for (const auto& [stage, digest] : totals.stage_digests) {
    summary.stage_digests[stage] = hexadecimal(digest);
  }

  Yields& yields = summary.yields;
  yields.g.clear();
  yields.g_stderr.clear();
  std::size_t cell = 0;
  for (; cell < yields.time_ps.size() * yields.species.size(); ++cell) {
    yields.g.push_back(tally.yield(cell));
    yields.g_stderr.push_back(tally.standard_error(cell));
  }
  for (ReactionYield& reaction : summary.reactions) {
    reaction.count = static_cast<std::uint64_t>(tally.cells.at(cell).n);
    reaction.g = tally.yield(cell);
    reaction.g_stderr = tally.standard_error(cell++);
  }
}

void enter_totals(std::span<const Totals> points, Summary& summary) {
  if (summary.series.empty()) {
    enter_totals(points.front(), summary);
    return;
  }
  // The points draw the same random numbers, so each one's digest is tied to its place.
  Totals whole;
  summary.deposited_eV = 0;
  for (std::size_t i = 0; i < points.size(); ++i) {
    enter_totals(points[i], summary.series.at(i));
    Totals sums;
    sums.counts = points[i].counts;
    sums.stage_digests = points[i].stage_digests;
    for (auto& [stage, digest] : sums.stage_digests) digest = hash_step(hash_step(1, i), digest);
    sums.counts[Totals::path_pm] = 0;
    sums.tally.energy = points[i].tally.energy;
    whole.add(sums);
  }
  enter_totals(whole, summary);
}

}  // namespace spur
