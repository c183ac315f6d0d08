// Everything that is known about how long a job took, and on what. A result, a benchmark and a
// profiler's log all become one of these, so that any two can be compared.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

#include "diagnostics/audit/build.hpp"
#include "diagnostics/audit/machine.hpp"
#include "diagnostics/timing/statistics.hpp"

namespace spur::diagnostics {

/// A kernel, a copy or a CUDA call. `calls`, `total_s` and `items` are those of one pass.
struct Operation : Times {
  std::string name, stage;
  bool is_copy = false;
  std::uint64_t items = 0;  // bytes, for a copy
  std::optional<double> alone_median_s, alone_total_s;
  std::optional<double> items_per_s;  // when alone, if that was timed
  std::optional<int> registers, local_bytes;
  std::optional<double> occupancy;  // the share of a multiprocessor's threads that can be resident
};

struct ColdStart {
  double context_s = 0, module_load_s = 0, first_launch_s = 0;
  std::optional<double> input_s, first_pass_s;  // of a benchmark
};

/// Short, fixed pieces of work: between two machines, their ratio is the hardware's alone.
struct Controls {
  double host_s = 0;
  std::optional<double> compute_s, memory_s, transfer_s, launch_s;
  std::optional<double> clock_MHz;     // reached under load
  std::optional<double> stolen_share;  // of the card's time, while a kernel was switched out
};

enum class Origin : std::uint8_t { run, bench, log };

struct Profile {
  Origin origin = Origin::run;

  // The work. A log has none of this.
  std::string digest;
  std::map<std::string, std::string> stage_digests, settings;
  std::map<std::string, std::uint64_t> counts;

  std::optional<Build> build;
  std::optional<Machine> machine;
  std::map<std::string, std::uint64_t> execution;  // lanes, streams, batch size
  std::optional<Controls> controls;

  ColdStart cold_start;
  std::uint64_t warm_up_passes = 0, passes = 1;
  double wall_s = 0, wall_spread_s = 0;  // of one pass, without the cold start
  double timed_share = 1;  // of a run's work; below 1, the totals that follow are estimates
  std::optional<double> untimed_wall_s, alone_wall_s;
  double kernels_s = 0, transfers_s = 0;  // the union of their intervals; the rest is the host's
  std::map<std::string, Times> stages;    // each the union of its intervals in a pass
  std::vector<Operation> kernels, host_calls;
  std::optional<double> recording_s;  // what a run spent on the audit and on making this record
  std::optional<double> page_migration_s;  // present if managed memory was paged

  double start_up_s() const {
    return cold_start.context_s + cold_start.module_load_s + cold_start.first_launch_s;
  }
  double host_s() const { return std::max(0.0, wall_s - kernels_s - transfers_s); }
};

constexpr const char* profile_format = "spur-profile";
constexpr int profile_format_version = 1;

nlohmann::json to_json(const Profile& profile);

/// Throws std::invalid_argument for anything but a whole profile of a known version.
Profile profile_from_json(const std::string& text);

/// The tables that `spur bench` prints.
std::string to_text(const Profile& profile);

}  // namespace spur::diagnostics
