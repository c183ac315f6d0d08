#include "sim/runs/run.hpp"

#include <fmt/format.h>

#include <future>

#include "diagnostics/timing/bench.hpp"
#include "sim/runs/profiling.hpp"
#include "sim/runs/ranks.hpp"

namespace spur {
namespace {

struct Leg {
  diagnostics::TimedPass pass;
  std::uint64_t resumed_histories = 0, timed_histories = 0;
  Traffic traffic;
};

Leg run_remaining_histories(const Study& study, const Workforce& workforce, RunOutput& output,
                            const ProgressWatcher& watch) {
  Leg leg;
  for (std::size_t point = 0; point < study.jobs.size(); ++point) {
    leg.resumed_histories += output.histories_done(point);
  }
  std::uint64_t done = leg.resumed_histories;
  watch(done, study.history_count());
  for (std::size_t point = 0; point < study.jobs.size(); ++point) {
    const Job& job = study.jobs[point];
    HistoryRange remaining = study.histories_of(job);
    remaining.first += output.histories_done(point);
    Schedule schedule(job, remaining, workforce.all_lanes, [&](const Portion& portion) {
      output.add(point, portion);
      leg.pass.ledger.add(portion.timeline);
      leg.timed_histories += portion.timed_histories;
      watch(done += portion.histories.size(), study.history_count());
    });
    Lanes lanes(job, workforce.backend);
    lead_ranks(workforce.cluster, point, workforce.all_lanes, schedule, lanes,
               workforce.backend.is_cuda() ? Timing::sampled : Timing::overlapped, leg.traffic);
  }
  return leg;
}

/// What was not timed, because it ran earlier or on other ranks, is estimated from what was.
void record_leg(Leg leg, const Study& study, const Workforce& workforce,
                diagnostics::Profile& profile) {
  const auto total = static_cast<double>(study.history_count());
  const int ranks = workforce.cluster.size();
  leg.pass.wall_s *= total / std::max(1.0, total - static_cast<double>(leg.resumed_histories));
  const double timed_share = static_cast<double>(leg.timed_histories) * ranks / total;
  record_run(leg.pass, timed_share > 0 ? std::min(timed_share, 1.0) : 1, profile);
  if (leg.resumed_histories > 0) profile.execution["resumed_tracks"] = leg.resumed_histories;
  if (ranks == 1) return;
  profile.execution["ranks"] = static_cast<std::uint64_t>(ranks);
  profile.execution["messages"] = leg.traffic.messages;
  profile.execution["message_bytes"] = leg.traffic.bytes;
  profile.execution["message_handling_us"] =
      static_cast<std::uint64_t>(1e6 * leg.traffic.handling_s);
}

}  // namespace

Summary run_study(const Study& study, const Workforce& workforce, RunOutput& output,
                  diagnostics::Profile profile, double started_s,
                  const ProgressWatcher& watch) try {
  // The card's state takes milliseconds to read, which is done while the batches run.
  auto machine = std::async(std::launch::async, diagnostics::inspect_machine,
                            workforce.backend.first_device());
  Leg leg = run_remaining_histories(study, workforce, output, watch);
  leg.pass.wall_s = now_s() - started_s - profile.start_up_s();
  Summary summary = output.summary(study);

  const double recording_start_s = now_s();
  record_leg(std::move(leg), study, workforce, profile);
  record_work(summary, profile);
  profile.execution["saving_us"] = static_cast<std::uint64_t>(1e6 * output.saving_s());
  profile.machine = machine.get();
  profile.recording_s = profile.recording_s.value_or(0) + now_s() - recording_start_s;
  output.finish(summary, profile);
  return summary;
} catch (const std::runtime_error& error) {
  if (!output.save_for_resuming()) throw;
  throw std::runtime_error(
      fmt::format("{} The progress is saved: add --resume to go on from it.", error.what()));
}

void assist_study(const Study& study, const Workforce& workforce) try {
  for (std::size_t point = 0; point < study.jobs.size(); ++point) {
    Lanes lanes(study.jobs[point], workforce.backend);
    follow_rank_zero(workforce.cluster, point, lanes);
  }
} catch (const std::exception& error) {
  throw std::runtime_error(fmt::format("rank {}: {}", workforce.cluster.rank(), error.what()));
}

}  // namespace spur
