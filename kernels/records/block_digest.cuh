// One atomic addition for all the digest terms of a block.
#pragma once

#include <cub/block/block_reduce.cuh>

#include "kernels/math/block.hpp"
#include "kernels/runtime/launch.cuh"

namespace spur {

/// Every thread of a block of the default size calls it, once in a kernel.
__device__ inline void add_digests_of_block(AtomicWord64 digest, AtomicWord64* total) {
  using Sum = cub::BlockReduce<AtomicWord64, default_block_threads>;
  __shared__ Sum::TempStorage storage;
  const AtomicWord64 sum = Sum(storage).Sum(digest);
  if (threadIdx.x == 0) atomicAdd(total, sum);
}

}  // namespace spur
