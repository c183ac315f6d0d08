#include "sim/pipeline/profiling.hpp"

#include <stdexcept>
#include <utility>

#include "diagnostics/gpu/gpu.hpp"
#include "diagnostics/timing/bench.hpp"
#include "diagnostics/timing/controls.hpp"
#include "sim/pipeline/scheduler.hpp"
#include "sim/pipeline/totals.hpp"
#include "sim/version.hpp"

namespace spur {
namespace {

/// The deck's keys that bear on the work. Paths differ between machines, so only their ends count.
void add_settings(const Setting& setting, std::map<std::string, std::string>& settings) {
  for (const Setting& child : setting.children) add_settings(child, settings);
  if (std::holds_alternative<Setting::Table>(setting.value) || setting.key == "title") return;
  const bool is_path = setting.is_text() && setting.text().starts_with('/');
  settings[setting.key] =
      is_path ? quote(std::filesystem::path(setting.text()).filename().string()) : setting.shown();
}

}  // namespace

diagnostics::Build audit_own_build(const std::optional<Device>& device,
                                   const std::vector<diagnostics::DeviceImage>& images) {
  diagnostics::Build build = diagnostics::audit_build(device, images);
  build.version = program_version();
  build.commit = program_commit();
  return build;
}

HeadStart begin_head_start(const ExecutionOptions& options) {
  const int index = options.devices.empty() ? 0 : options.devices.front();
  return std::async(
      options.backend == BackendChoice::cpu ? std::launch::deferred : std::launch::async, [index] {
        return diagnostics::start_nvml(index) ? diagnostics::own_device_images()
                                              : std::vector<diagnostics::DeviceImage>();
      });
}

diagnostics::Profile start_profile(const Backend& backend, HeadStart head_start) {
  diagnostics::Profile profile;
  const std::optional<Device> device = backend.first_device();
  for (const Device& opened : backend.devices) {
    profile.cold_start.context_s += opened.context_s;
    profile.cold_start.module_load_s += opened.module_load_s;
  }
  if (device) profile.cold_start.first_launch_s = diagnostics::time_first_launch(*device);
  const double start_s = now_s();
  std::vector<diagnostics::DeviceImage> images;  // of no account to a run on the CPU
  if (device) images = head_start.get();
  if (device && images.empty()) images = diagnostics::own_device_images();
  profile.build = audit_own_build(device, images);
  profile.machine = diagnostics::identify_machine(device);
  profile.recording_s = now_s() - start_s;
  profile.execution = {{"lanes", backend.lanes},
                       {"streams", backend.streams},
                       {"batch_events", backend.batch_events}};
  return profile;
}

void record_work(const Job& job, const Summary& summary, diagnostics::Profile& profile) {
  profile.digest = summary.digest;
  profile.stage_digests = summary.stage_digests;
  profile.counts = {{"tracks", summary.tracks}, {"events", summary.events}};
  if (job.deck.output.events) profile.counts["tracks_with_stored_events"] = job.tracks.size();
  if (job.deck.output.species) profile.counts["tracks_with_stored_species"] = summary.tracks;
  add_settings(parse_toml(to_toml(job.deck), "deck"), profile.settings);
}

Benchmark benchmark_job(const Job& job, const Backend& backend, diagnostics::Profile profile,
                        std::optional<int> passes) {
  const Engines engines = make_engines(job, backend);
  std::optional<Summary> first;
  bool has_warmed_every_lane = !backend.is_cuda();
  const auto run_pass = [&](Timing timing, const std::function<void(const Timeline&)>& record) {
    if (first && !std::exchange(has_warmed_every_lane, true)) {
      // In a short job, a lane might get its first batch, and allocate, only in a timed pass.
      const HistoryRange range = BatchPlanner(job, backend.batch_events).next().value();
      for (const auto& engine : engines) engine->process(range, timing);
    }
    Totals totals(job);
    process_batches(
        {job, backend.batch_events}, engines,
        [&](const BatchResult& batch) {
          totals.add(batch);
          record(batch.timeline);
        },
        timing);
    if (!first) first = totals.summary();
    if (totals.digest() != first->digest) {
      throw std::runtime_error(
          "two passes over the same job gave different digests. The hardware "
          "or the build is faulty: run spur doctor.");
    }
  };

  profile.origin = diagnostics::Origin::bench;
  profile.recording_s.reset();
  const Timeline timeline = diagnostics::record_benchmark(run_pass, passes, profile);
  profile.machine = diagnostics::inspect_machine(backend.first_device());  // now that it is warm
  profile.controls = diagnostics::measure_controls(backend.first_device());
  record_work(job, first.value(), profile);
  return {profile, timeline};
}

}  // namespace spur
