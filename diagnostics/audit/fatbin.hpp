// The device code that is embedded in the program. No macro lists it truly, so it is read back.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace spur::diagnostics {

struct DeviceImage {
  bool is_ptx = false;
  int architecture = 0;
  bool unoptimised = false, calls_printf = false;
  std::vector<std::string> units;  // whose markers it holds: several after -rdc, none if compressed
};

/// The running program's .nv_fatbin section; empty if it cannot be read.
std::string read_own_fatbin();

/// NVIDIA does not document this layout. Anything unexpected gives no images at all.
std::vector<DeviceImage> read_device_images(std::string_view fatbin);

inline std::vector<DeviceImage> own_device_images() {
  return read_device_images(read_own_fatbin());
}

}  // namespace spur::diagnostics
