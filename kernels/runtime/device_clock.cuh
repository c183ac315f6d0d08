// Time as a kernel sees it.
#pragma once

#include <cstdint>

namespace spur {

/// Runs on while the kernel is switched out. Its steps are up to a microsecond.
__device__ inline std::uint64_t device_time_ns() {
  std::uint64_t time_ns = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time_ns));
  return time_ns;
}

}  // namespace spur
