#include "sim/pipeline/backend.hpp"

#include <fmt/format.h>
#include <omp.h>

#include <algorithm>

namespace spur {
namespace {

// While one lane's kernels run, another's transfers and host work go on.
constexpr int lanes_per_device = 3;
constexpr std::uint32_t cuda_batch_events = 1 << 21;
constexpr std::uint32_t cpu_batch_events = 1 << 12;   // stays in a core's cache
constexpr std::size_t device_bytes_per_event = 1000;  // an upper bound, growth margin included

Backend cuda_backend(std::vector<Device> devices, const ExecutionOptions& options) {
  const int lanes = lanes_per_device * static_cast<int>(devices.size());
  const std::size_t free_bytes = std::ranges::min(devices, {}, &Device::free_bytes).free_bytes;
  const std::size_t fitting = free_bytes / device_bytes_per_event / static_cast<std::size_t>(lanes);
  const auto batch_events =
      static_cast<std::uint32_t>(std::clamp<std::size_t>(fitting, 1, cuda_batch_events));
  return {std::move(devices), lanes, options.streams, options.batch_events.value_or(batch_events)};
}

}  // namespace

std::string Backend::description() const {
  if (!is_cuda()) return fmt::format("the CPU, {} thread{}", lanes, lanes == 1 ? "" : "s");
  std::vector<std::string> cards(devices.size());
  std::ranges::transform(devices, cards.begin(), [](const Device& device) {
    return fmt::format("GPU {} ({})", device.index, device.name);
  });
  return fmt::format("{}", fmt::join(cards, " and "));
}

Backend choose_backend(const ExecutionOptions& options, const Notes& notes) {
  const bool names_devices = !options.devices.empty();
  if (options.backend == BackendChoice::cpu && names_devices) {
    throw InputError({"--device"}, "it names a GPU, but --backend is cpu", "Drop one of the two.");
  }
  if (options.backend != BackendChoice::cpu) {
    std::vector<Device> devices;
    for (const int index : names_devices ? options.devices : std::vector{0}) {
      const DeviceSearch search = open_device(index);
      if (search.device) {
        devices.push_back(*search.device);
      } else if (options.backend == BackendChoice::cuda || names_devices) {
        throw InputError({names_devices ? "--device" : "--backend cuda"}, "there is no usable GPU",
                         "The cause: " + search.obstacle + " --backend cpu gives the same result.");
      } else {
        notes("using the CPU, as there is no usable GPU: " + search.obstacle);
      }
    }
    if (!devices.empty()) {
      if (options.threads) notes("--threads has no effect on a GPU; add --backend cpu to use it");
      return cuda_backend(std::move(devices), options);
    }
  }
  return {.devices = {},
          .lanes = options.threads.value_or(omp_get_max_threads()),
          .batch_events = options.batch_events.value_or(cpu_batch_events)};
}

Engines make_engines(const Job& job, const Backend& backend) {
  Engines engines;
  for (std::size_t lane = 0; std::cmp_less(lane, backend.lanes); ++lane) {
    engines.push_back(
        backend.is_cuda()
            ? make_cuda_engine(job, backend.devices[lane % backend.devices.size()], backend.streams)
            : make_cpu_engine(job));
  }
  return engines;
}

}  // namespace spur
