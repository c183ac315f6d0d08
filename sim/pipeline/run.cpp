#include "sim/pipeline/run.hpp"

#include <future>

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
      job.events.value().append_track(id.track, events);
      writer.add_events(track.label, events);
    }
    if (job.deck.output.species) {
      writer.add_species(track.label, id.repeat, batch.species, number - batch.histories.first);
    }
  }
}

std::map<std::string, std::string> model_texts(const Job& job) {
  std::map<std::string, std::string> texts;
  if (job.prechemistry) texts["prechemistry"] = job.prechemistry->text;
  if (job.chemistry) texts["chemistry"] = job.chemistry->text;
  return texts;
}

}  // namespace

Summary run_job(const Job& job, const Backend& backend, diagnostics::Profile profile,
                PendingFile& result, double started_s) try {
  ResultWriter writer(result.temporary(), job.species.names(), job.deck.output.events,
                      job.deck.output.species);
  // The card's state takes milliseconds to read, which is done while the batches run.
  auto machine =
      std::async(std::launch::async, diagnostics::inspect_machine, backend.first_device());
  Totals totals(job);
  diagnostics::TimedPass pass;
  std::uint64_t timed_histories = 0;
  process_batches(
      {job, backend.batch_events}, make_engines(job, backend),
      [&](const BatchResult& batch) {
        totals.add(batch);
        pass.ledger.add(batch.timeline);
        if (!batch.timeline.empty()) timed_histories += batch.histories.end - batch.histories.first;
        store_rows(job, batch, writer);
      },
      backend.is_cuda() ? Timing::sampled : Timing::overlapped);
  pass.wall_s = now_s() - started_s - profile.start_up_s();

  Summary summary = totals.summary();
  const double recording_start_s = now_s();
  record_run(pass, static_cast<double>(timed_histories) / static_cast<double>(job.history_count()),
             profile);
  record_work(job, summary, profile);
  profile.machine = machine.get();
  profile.recording_s = profile.recording_s.value_or(0) + now_s() - recording_start_s;
  writer.write_inputs(to_toml(job.deck), model_texts(job));
  writer.finish(summary, totals.tally(), profile);
  result.publish();
  return summary;
} catch (const H5::Exception& error) {
  throw result.write_failure(error.getDetailMsg());
}

}  // namespace spur
