#include <nvtx3/nvToolsExt.h>

#include <string>

#include "kernels/runtime/hold.hpp"
#include "kernels/runtime/lane.hpp"

namespace spur {

Lane::StageMark::StageMark(std::string_view name) { nvtxRangePushA(std::string(name).c_str()); }
Lane::StageMark::~StageMark() { nvtxRangePop(); }

Lane::Lane(const Device& device, int stream_count) : device_(device) {
  check(cudaSetDevice(device.index), "cudaSetDevice", stage_);
  streams_.push_back(make_stream(StreamPriority::urgent));  // the host waits for this one
  while (std::ssize(streams_) < stream_count) streams_.push_back(make_stream());
  link_ = make_event(cudaEventDisableTiming);
  origin_ = make_event();
}

void Lane::begin_batch(Timing timing) {
  timing_ = timing;
  device_spans_.clear();
  host_calls_.clear();
  call("cudaSetDevice", [&] { return cudaSetDevice(device_.index); });
  record(origin_, 0);
  origin_s_ = now_s();
}

Timeline Lane::finish_batch() {
  wait();
  Timeline timeline = device_spans_;
  for (std::size_t i = 0; i < timeline.size(); ++i) {
    timeline[i].start_s = time_s(span_events_[i].start);
    timeline[i].end_s = time_s(span_events_[i].end);
  }
  timeline.insert(timeline.end(), host_calls_.begin(), host_calls_.end());
  return timeline;
}

std::size_t Lane::open(Span span) {
  if (timing_ == Timing::off) return 0;
  if (timing_ == Timing::alone && span.kind != SpanKind::stage) {
    check(hold_stream(stream()), "cudaLaunchKernel", stage_);
  }
  const std::size_t index = device_spans_.size();
  if (index == span_events_.size()) span_events_.emplace_back();
  span.stage = stage_;
  span.stream = static_cast<int>(stream_index(span.stream));
  device_spans_.push_back(span);
  record(span_events_[index].start, span.stream);
  return index;
}

void Lane::close(std::size_t span) {
  if (timing_ != Timing::off) record(span_events_[span].end, device_spans_[span].stream);
}

void Lane::fork() {
  record(link_, 0);
  for (int branch = 1; branch < std::ssize(streams_); ++branch) make_wait(branch, link_);
}

void Lane::join() {
  for (int branch = 1; branch < std::ssize(streams_); ++branch) {
    record(link_, branch);
    make_wait(0, link_);
  }
}

void Lane::wait() {
  call("cudaStreamSynchronize", [&] { return cudaStreamSynchronize(stream()); });
}

void Lane::copy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind direction) {
  if (bytes == 0) return;
  const char* name = direction == cudaMemcpyHostToDevice ? "copy_to_device" : "copy_to_host";
  const std::size_t span = open({.kind = SpanKind::copy, .name = name, .items = bytes});
  call("cudaMemcpyAsync", [&] { return cudaMemcpyAsync(to, from, bytes, direction, stream()); });
  close(span);
}

void Lane::fill(void* device_memory, int byte, std::size_t bytes) {
  if (bytes == 0) return;
  const std::size_t span = open({.kind = SpanKind::copy, .name = "fill", .items = bytes});
  call("cudaMemsetAsync", [&] { return cudaMemsetAsync(device_memory, byte, bytes, stream()); });
  close(span);
}

void Lane::record(const OwnedEvent& event, int branch) {
  call("cudaEventRecord", [&] { return cudaEventRecord(event.get(), stream(branch)); });
}

void Lane::make_wait(int branch, const OwnedEvent& event) {
  call("cudaStreamWaitEvent", [&] { return cudaStreamWaitEvent(stream(branch), event.get()); });
}

double Lane::time_s(const OwnedEvent& event) const {
  float elapsed_ms = 0;
  check(cudaEventElapsedTime(&elapsed_ms, origin_.get(), event.get()), "cudaEventElapsedTime",
        stage_);
  return origin_s_ + 1e-3 * elapsed_ms;
}

}  // namespace spur
