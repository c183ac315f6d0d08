// All that the diagnostics ask of CUDA. This header needs no Toolkit. In a build without one there
// is never a Device, so the functions that take one are never called.
#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "diagnostics/report/probe_report.hpp"
#include "diagnostics/timing/profile.hpp"
#include "kernels/runtime/timeline.hpp"

namespace spur::diagnostics {

std::optional<int> cuda_toolkit_version();
int driver_cuda_version();

/// What each unit's macros say and, with a device, how its arithmetic behaves.
std::vector<UnitBuild> describe_units(const std::optional<Device>& device);

/// From launching the process's first kernel to its end.
double time_first_launch(const Device& device);

/// Registers, local memory and occupancy, where the driver tells them.
void look_up_resources(const Span& launch, Operation& kernel);

Controls measure_device_controls(const Device& device);

constexpr std::array<std::string_view, 6> probe_names{"transfer", "idle",      "launch",
                                                      "blocks",   "precision", "memory"};

/// `probe` is an index into `probe_names`.
ProbeReport run_probe(std::size_t probe, const Device& device);

}  // namespace spur::diagnostics
