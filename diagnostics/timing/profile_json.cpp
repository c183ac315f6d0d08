#include <stdexcept>

#include "diagnostics/report/json.hpp"
#include "diagnostics/timing/profile.hpp"

namespace spur::diagnostics {

// A missing key takes its default, so that a profile still opens after a key has been added.
#define SPUR_JSON_RECORD NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT

NLOHMANN_JSON_SERIALIZE_ENUM(Origin,
                             {{Origin::run, "run"}, {Origin::bench, "bench"}, {Origin::log, "log"}})

SPUR_JSON_RECORD(UnitBuild, file, device_debug, host_optimised, relocatable, fast_math,
                 fused_arithmetic, device_printf, sass, ptx)
SPUR_JSON_RECORD(Build, version, commit, type, host_compiler, host_flags, cuda_flags,
                 host_optimised, host_fast_math, cuda_toolkit, units)
SPUR_JSON_RECORD(CardState, driver, clock_MHz, max_clock_MHz, memory_clock_MHz, clock_reasons,
                 temperature_C, slowdown_temperature_C, power_W, power_limit_W,
                 default_power_limit_W, pcie_generation, max_pcie_generation, pcie_width,
                 max_pcie_width, ecc, mig, driver_model, other_processes)
SPUR_JSON_RECORD(Card, name, architecture, multiprocessors, memory_bytes, driver_cuda_version,
                 state)
SPUR_JSON_RECORD(Machine, cpu, cores, load_average, environment, card)
SPUR_JSON_RECORD(Times, calls, total_s, first_s, min_s, median_s, max_s, spread_s)
SPUR_JSON_RECORD(Operation, name, stage, is_copy, calls, total_s, first_s, min_s, median_s, max_s,
                 spread_s, items, alone_median_s, alone_total_s, items_per_s, registers,
                 local_bytes, occupancy)
SPUR_JSON_RECORD(ColdStart, context_s, module_load_s, first_launch_s, input_s, first_pass_s)
SPUR_JSON_RECORD(Controls, host_s, compute_s, memory_s, transfer_s, launch_s, clock_MHz,
                 stolen_share)
SPUR_JSON_RECORD(Profile, origin, digest, stage_digests, settings, counts, build, machine,
                 execution, controls, cold_start, warm_up_passes, passes, wall_s, wall_spread_s,
                 untimed_wall_s, alone_wall_s, kernels_s, transfers_s, stages, kernels, host_calls,
                 recording_s, timed_share)

nlohmann::json to_json(const Profile& profile) {
  nlohmann::json json = profile;
  json["format"] = profile_format;
  json["format_version"] = profile_format_version;
  for (const auto& [name, count] : profile.counts) json.emplace(name, count);
  return json;
}

Profile profile_from_json(const std::string& text) {
  try {
    const nlohmann::json json = nlohmann::json::parse(text);
    if (!json.is_object() || json.value("format", "") != profile_format) {
      throw std::invalid_argument("this JSON is not a profile from spur bench");
    }
    if (json.at("format_version").get<int>() > profile_format_version) {
      throw std::invalid_argument("the profile's format is newer than this Spur");
    }
    if (!json.contains("wall_s") || !json.contains("digest")) {
      throw std::invalid_argument("the profile lacks its time or its digest");
    }
    return json.get<Profile>();
  } catch (const nlohmann::json::exception& error) {
    throw std::invalid_argument(std::string("the profile is damaged: ") + error.what());
  }
}

}  // namespace spur::diagnostics
