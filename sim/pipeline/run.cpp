#include "sim/pipeline/run.hpp"

#include <nlohmann/json.hpp>

#include "diagnostics/timing/ledger.hpp"
#include "sim/pipeline/scheduler.hpp"
#include "sim/pipeline/totals.hpp"
#include "sim/results/result_writer.hpp"

namespace spur {
namespace {

void store_rows(const Job& job, const BatchResult& batch, ResultWriter& writer) {
  for (std::uint64_t number = batch.histories.first; number < batch.histories.end; ++number) {
    const HistoryId id = job.history(number);
    const TrackInfo& track = job.tracks[id.track];
    if (id.repeat == 0) writer.add_track(track);
    if (id.repeat == 0 && job.deck.output.events) {
      EventColumns events;
      job.events.append_track(id.track, events);
      writer.add_events(track.label, events);
    }
    if (job.deck.output.species) {
      writer.add_species(track.label, id.repeat, batch.species, number - batch.histories.first);
    }
  }
}

nlohmann::json profile_of(const diagnostics::Ledger& ledger, const Backend& backend,
                          double wall_s) {
  nlohmann::json profile{{"backend", backend.description()}, {"wall_s", wall_s}};
  for (const auto& account : ledger.accounts()) {
    const diagnostics::Times times = account.times.times();
    if (account.first.kind == SpanKind::stage) {
      profile["stages"][std::string(account.first.name)]["median_s"] = account.busy.length_s();
    } else if (account.first.kind != SpanKind::host_call) {
      profile["kernels"].push_back({{"name", account.first.name},
                                    {"calls", times.calls},
                                    {"total_s", times.total_s},
                                    {"median_s", times.median_s}});
    }
  }
  return profile;
}

Summary run_into(const Job& job, const Backend& backend, const std::filesystem::path& result_path,
                 double started_s) {
  ResultWriter writer(result_path, job.species.names(), job.deck.output.events,
                      job.deck.output.species);
  Totals totals(job);
  diagnostics::Ledger ledger;
  process_batches({job, backend.batch_events}, make_engines(job, backend),
                  [&](const BatchResult& batch) {
                    totals.add(batch);
                    ledger.add(batch.timeline);
                    store_rows(job, batch, writer);
                  });

  Summary summary = totals.summary();
  writer.write_inputs(to_toml(job.deck), {{"prechemistry", job.prechemistry.text}});
  writer.write_profile(profile_of(ledger, backend, now_s() - started_s));
  writer.finish(summary, totals.tally());
  return summary;
}

}  // namespace

Summary run_job(const Job& job, const Backend& backend, PendingFile& result, double started_s) {
  try {
    Summary summary = run_into(job, backend, result.temporary(), started_s);
    result.publish();
    return summary;
  } catch (const H5::Exception& error) {
    throw result.write_failure(error.getDetailMsg());
  }
}

}  // namespace spur
