#include "sim/pipeline/totals.hpp"

#include <fmt/core.h>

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

}  // namespace

Totals::Totals(const Job& job)
    : job_(job), tally_(job.species.names().size(), histories_per_sample(job)) {}

void Totals::add(const BatchResult& batch) {
  const std::size_t cells = tally_.cells().size();
  std::span<const std::uint32_t> counts = batch.prechemistry.counts;
  for (std::uint64_t number = batch.histories.first; number < batch.histories.end; ++number) {
    tally_.add_history(counts.first(cells), job_.tracks[job_.history(number).track].deposited_ueV);
    counts = counts.subspan(cells);
  }
  events_ += batch.event_count;
  prechemistry_digest_ += batch.prechemistry.digest;
}

std::string Totals::digest() const { return hexadecimal(hash_step(1, prechemistry_digest_)); }

Summary Totals::summary() const {
  Summary summary;
  summary.title = job_.deck.title;
  summary.version = program_version();
  summary.commit = program_commit();
  summary.source = job_.deck.source.events.string();
  summary.source_format = job_.source_format;
  summary.prechemistry_model = job_.deck.prechemistry.model.value_or(ModelChoice{}).name;
  summary.thermalisation = job_.prechemistry.thermalisation;
  summary.seed = job_.deck.seed;
  summary.tracks = job_.history_count();
  summary.repeat = job_.deck.source.repeat;
  summary.events = events_;
  summary.deposited_eV = tally_.deposited_eV();
  summary.stage_digests["prechemistry"] = hexadecimal(prechemistry_digest_);
  summary.digest = digest();

  Yields& yields = summary.yields;
  yields = {{1.0}, job_.species.names(), {}, {}, error_basis(job_)};
  for (std::size_t cell = 0; cell < tally_.cells().size(); ++cell) {
    yields.g.push_back(tally_.yield(cell));
    yields.g_stderr.push_back(tally_.standard_error(cell));
  }
  return summary;
}

}  // namespace spur
