#include "sim/pipeline/totals.hpp"

#include <fmt/format.h>

#include "sim/version.hpp"

namespace spur {
namespace {

std::string hexadecimal(Digest digest) { return fmt::format("{:016x}", digest); }

/// Repeats of a track share its structure, so they count as one sample. With one track there is
/// only their own scatter to go by.
std::uint32_t histories_per_sample(const Job& job) {
  return job.tracks.size() > 1 ? job.deck.source.repeat : 1;
}

ErrorBasis error_basis(const Job& job) {
  if (job.tracks.size() > 1) return ErrorBasis::tracks;
  return job.deck.source.repeat > 1 ? ErrorBasis::repeats : ErrorBasis::none;
}

std::string describe_solution(const ChemistrySettings& settings) {
  std::string text = fmt::format("pH {:g}", settings.pH);
  for (const Solute& solute : settings.solutes) {
    text +=
        fmt::format(", {} {}", format_quantity(solute.concentration_M, Dimension::concentration),
                    solute.origin.name);
  }
  return text;
}

}  // namespace

Totals::Totals(const Job& job)
    : job_(job),
      tally_(job.species.names().size() + job.chemistry_counts(), histories_per_sample(job)) {}

void Totals::add(const BatchResult& batch) {
  const std::size_t at_start = job_.species.names().size();
  const std::size_t later = job_.chemistry_counts();
  for (std::size_t h = 0; h < batch.histories.end - batch.histories.first; ++h) {
    tally_.add_history({std::span(batch.at_start.counts).subspan(h * at_start, at_start),
                        std::span(batch.chemistry.counts).subspan(h * later, later)},
                       job_.tracks[job_.history(batch.histories.first + h).track].deposited_ueV);
  }
  events_ += batch.event_count;
  start_digest_ += batch.at_start.digest;
  chemistry_digest_ += batch.chemistry.digest;
}

std::string Totals::digest() const {
  const Digest until_start = hash_step(1, start_digest_);
  return hexadecimal(job_.chemistry ? hash_step(until_start, chemistry_digest_) : until_start);
}

Summary Totals::summary() const {
  Summary summary;
  summary.title = job_.deck.title;
  summary.version = program_version();
  summary.commit = program_commit();
  summary.source = job_.deck.source.file.string();
  summary.source_format = job_.source_format;
  summary.seed = job_.deck.seed;
  summary.tracks = job_.history_count();
  summary.repeat = job_.deck.source.repeat;
  summary.events = events_;
  summary.deposited_eV = tally_.deposited_eV();
  summary.digest = digest();
  summary.stage_digests["prechemistry"] = hexadecimal(start_digest_);
  if (job_.prechemistry) {
    summary.prechemistry_model = job_.deck.prechemistry.model.value().name;
    summary.thermalisation = job_.prechemistry->thermalisation;
  }

  Yields& yields = summary.yields;
  yields = {{chemistry::start_time_ps}, job_.species.names(), {}, {}, error_basis(job_)};
  if (job_.chemistry) {
    summary.chemistry_model = job_.deck.chemistry.value().model.name;
    summary.solution = describe_solution(job_.deck.chemistry.value());
    summary.stage_digests["chemistry"] = hexadecimal(chemistry_digest_);
    yields.time_ps = job_.chemistry->physics.times_ps;
  }

  // The tally's cells are each species at each time, and then each reaction.
  const std::size_t yield_cells = yields.time_ps.size() * yields.species.size();
  for (std::size_t cell = 0; cell < yield_cells; ++cell) {
    yields.g.push_back(tally_.yield(cell));
    yields.g_stderr.push_back(tally_.standard_error(cell));
  }
  for (std::size_t cell = yield_cells; cell < tally_.cells().size(); ++cell) {
    summary.reactions.push_back({job_.chemistry.value().equations[cell - yield_cells],
                                 static_cast<std::uint64_t>(tally_.cells()[cell].n),
                                 tally_.yield(cell), tally_.standard_error(cell)});
  }
  return summary;
}

}  // namespace spur
