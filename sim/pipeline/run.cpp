#include "sim/pipeline/run.hpp"

#include "diagnostics/timing/bench.hpp"
#include "sim/pipeline/profiling.hpp"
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

}  // namespace

Summary run_job(const Job& job, const Backend& backend, diagnostics::Profile profile,
                PendingFile& result, double started_s) try {
  ResultWriter writer(result.temporary(), job.species.names(), job.deck.output.events,
                      job.deck.output.species);
  Totals totals(job);
  diagnostics::TimedPass pass;
  process_batches({job, backend.batch_events}, make_engines(job, backend),
                  [&](const BatchResult& batch) {
                    totals.add(batch);
                    pass.ledger.add(batch.timeline);
                    store_rows(job, batch, writer);
                  });
  pass.wall_s = now_s() - started_s - profile.start_up_s();

  Summary summary = totals.summary();
  record_run(pass, profile);
  record_work(job, summary, profile);
  writer.write_inputs(to_toml(job.deck), {{"prechemistry", job.prechemistry.text}});
  writer.finish(summary, totals.tally(), profile);
  result.publish();
  return summary;
} catch (const H5::Exception& error) {
  throw result.write_failure(error.getDetailMsg());
}

}  // namespace spur
