// Stream compaction with Thrust, on a lane's main stream and in memory that is kept.
#pragma once

#include <thrust/copy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/system/cuda/execution_policy.h>
#include <thrust/system_error.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <utility>

#include "kernels/runtime/buffers.hpp"
#include "kernels/runtime/this_unit.cuh"

namespace spur {

/// A Thrust execution policy that takes its stream and scratch memory from a lane. Thrust asks for
/// memory just before it launches and synchronises just after, which brackets its kernels exactly.
class OnLane : public thrust::cuda::execution_policy<OnLane> {
 public:
  struct Context {
    Lane& lane;
    DeviceBuffer<std::byte>& scratch;
    Span span;
    std::optional<std::size_t> open_span;
    std::function<void()> meanwhile;
  };

  explicit OnLane(Context& context) : context_(&context) {}

  friend __host__ __device__ cudaStream_t get_stream(OnLane& policy) { return policy.stream_; }

  template <class Value>
  friend auto get_temporary_buffer(OnLane& policy, std::ptrdiff_t count) {
    Context& context = *policy.context_;
    void* memory =
        context.scratch.hold(context.lane, static_cast<std::size_t>(count) * sizeof(Value));
    context.open_span = context.lane.open(context.span);
    return thrust::make_pair(static_cast<Value*>(memory), count);
  }

  template <class Pointer>
  friend void return_temporary_buffer(OnLane& /*policy*/, Pointer /*memory*/,
                                      std::ptrdiff_t /*count*/) {}

  friend cudaError_t synchronize_stream(OnLane& policy) {
    policy.end_launches();
    policy.context_->lane.wait();
    return cudaSuccess;
  }

  void end_launches() const {
    if (context_->open_span) context_->lane.close(*context_->open_span);
    context_->open_span.reset();
    if (context_->meanwhile) std::exchange(context_->meanwhile, nullptr)();
  }

 private:
  Context* context_;
  cudaStream_t stream_ = context_->lane.stream();
};

namespace {  // it refers to the including unit's own record

/// Writes, in order, each index below `count` that `keep` accepts, and returns how many there are.
/// The host calls `meanwhile` once that is queued, and then waits for the lane's main stream.
template <class Predicate>
std::uint32_t compact_indices(Lane& lane, DeviceBuffer<std::byte>& scratch, std::uint32_t count,
                              Predicate keep, std::uint32_t* kept,
                              std::function<void()> meanwhile) {
  const Span span{.name = "thrust::copy_if",
                  .items = count,
                  .function = reinterpret_cast<const void*>(this_unit.probe_kernel),
                  .library_symbol = "DeviceSelectSweepKernel"};
  OnLane::Context context{lane, scratch, span, {}, std::move(meanwhile)};
  OnLane policy(context);
  const thrust::counting_iterator<std::uint32_t> first(0);
  try {
    const std::uint32_t* end = thrust::copy_if(policy, first, first + count, kept, keep);
    policy.end_launches();
    return static_cast<std::uint32_t>(end - kept);
  } catch (const thrust::system_error& error) {
    throw CudaError(static_cast<cudaError_t>(error.code().value()), "thrust::copy_if",
                    lane.stage_name());
  }
}

}  // namespace
}  // namespace spur
