#include "kernels/runtime/device_clock.cuh"
#include "kernels/runtime/hold.hpp"
#include "kernels/runtime/this_unit.cuh"

namespace spur {
namespace {

__global__ void hold(std::uint64_t duration_ns) {
  const std::uint64_t start_ns = device_time_ns();
  while (device_time_ns() - start_ns < duration_ns) {
  }
}

}  // namespace

cudaError_t hold_stream(cudaStream_t stream) {
  hold<<<1, 1, 0, stream>>>(50'000);
  return cudaGetLastError();
}

}  // namespace spur
