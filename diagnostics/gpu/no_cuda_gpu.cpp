#include <stdexcept>

#include "diagnostics/gpu/gpu.hpp"

namespace spur::diagnostics {
namespace {

[[noreturn]] void needs_cuda() { throw std::logic_error("this build has no CUDA"); }

}  // namespace

std::optional<int> cuda_toolkit_version() { return std::nullopt; }
int driver_cuda_version() { return 0; }
std::vector<UnitBuild> describe_units(const std::optional<Device>& /*device*/) { return {}; }
double time_first_launch(const Device& /*device*/) { needs_cuda(); }
void look_up_resources(const Span& /*launch*/, Operation& /*kernel*/) { needs_cuda(); }
Controls measure_device_controls(const Device& /*device*/) { needs_cuda(); }
ProbeReport run_probe(std::size_t /*probe*/, const Device& /*device*/) { needs_cuda(); }

}  // namespace spur::diagnostics
