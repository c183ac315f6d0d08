// Which GPUs there are. This header needs no CUDA Toolkit.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

namespace spur {

struct Device {
  int index = 0;
  std::string name;
  std::string pci_bus_id;
  int architecture = 0;  // 90 for compute capability 9.0
  int multiprocessors = 0;
  std::size_t memory_bytes = 0, free_bytes = 0;
};

struct DeviceSearch {
  std::optional<Device> device;
  std::string obstacle;  // without a device: why, and the remedy
};

/// Creates the card's context, and checks that this build has code for it.
DeviceSearch open_device(int index);

}  // namespace spur
