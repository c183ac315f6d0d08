#include <array>
#include <string>

#include "kernels/runtime/cuda_error.hpp"
#include "kernels/runtime/devices.hpp"

namespace spur {
namespace {

__global__ void has_code_for_card() {}

Device describe(int index) {
  const auto require = [](cudaError_t code, const char* call) { check(code, call, "start-up"); };
  require(cudaSetDevice(index), "cudaSetDevice");
  cudaFuncAttributes attributes{};
  require(cudaFuncGetAttributes(&attributes, has_code_for_card), "cudaFuncGetAttributes");
  cudaDeviceProp properties{};
  require(cudaGetDeviceProperties(&properties, index), "cudaGetDeviceProperties");
  std::array<char, 32> bus_id{};
  require(cudaDeviceGetPCIBusId(bus_id.data(), bus_id.size(), index), "cudaDeviceGetPCIBusId");

  Device device{.index = index,
                .name = properties.name,
                .pci_bus_id = bus_id.data(),
                .architecture = 10 * properties.major + properties.minor,
                .multiprocessors = properties.multiProcessorCount};
  require(cudaMemGetInfo(&device.free_bytes, &device.memory_bytes), "cudaMemGetInfo");
  return device;
}

}  // namespace

DeviceSearch open_device(int index) {
  try {
    int driver_version = 0;
    check(cudaDriverGetVersion(&driver_version), "cudaDriverGetVersion", "start-up");
    if (driver_version == 0) return {std::nullopt, "no NVIDIA driver is installed."};
    return {describe(index), ""};
  } catch (const CudaError& error) {
    cudaGetLastError();  // the failure is reported here, not by the next launch
    return {std::nullopt, "GPU " + std::to_string(index) + ": " + cudaGetErrorString(error.code()) +
                              ". " + std::string(remedy_for(error.code()))};
  }
}

}  // namespace spur
