// The threads that work on one history together: a block on the device, one thread on the host.
// An algorithm written against these few calls runs unchanged on both.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

#include "kernels/math/host_device.hpp"

namespace spur::team {

using Word64 = unsigned long long;  // the type of CUDA's 64-bit atomics

// The two branches differ in kind, and share only their names.
#ifdef __CUDA_ARCH__

__device__ inline std::uint32_t rank() { return threadIdx.x; }
__device__ inline std::uint32_t size() { return blockDim.x; }
__device__ inline void barrier() { __syncthreads(); }

/// A barrier that also tells whether any member's `vote` was true.
__device__ inline bool any(bool vote) { return __syncthreads_or(vote ? 1 : 0) != 0; }

template <class Word>
__device__ void lower_to(Word& shared, Word value) {
  atomicMin(&shared, value);
}

__device__ inline std::uint32_t exchange(std::uint32_t& shared, std::uint32_t value) {
  return atomicExch(&shared, value);
}

#else

SPUR_HOST_DEVICE inline std::uint32_t rank() { return 0; }
SPUR_HOST_DEVICE inline std::uint32_t size() { return 1; }
SPUR_HOST_DEVICE inline void barrier() {}
SPUR_HOST_DEVICE inline bool any(bool vote) { return vote; }

template <class Word>
SPUR_HOST_DEVICE void lower_to(Word& shared, Word value) {
  shared = std::min(shared, value);
}

SPUR_HOST_DEVICE inline std::uint32_t exchange(std::uint32_t& shared, std::uint32_t value) {
  return std::exchange(shared, value);
}

#endif

/// Shares out the indices below `count`. No barrier follows.
template <class Body>
SPUR_HOST_DEVICE void for_each(std::uint32_t count, Body body) {
  for (std::uint32_t index = rank(); index < count; index += size()) body(index);
}

}  // namespace spur::team
