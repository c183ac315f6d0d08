// The transport on one CPU thread.
#pragma once

#include <vector>

#include "kernels/runtime/timeline.hpp"
#include "kernels/transport/collision.hpp"
#include "kernels/transport/source.hpp"

namespace spur::transport {

class CpuStage {
 public:
  CpuStage(const Source& source, std::uint64_t seed) : source_(source), seed_(seed) {}

  /// Fills `batch`, with unused rows between its histories.
  TrackBatch run(const std::vector<Primary>& primaries, EventBatch& batch, HostTimer& timer);

 private:
  TablesView tables_ = host_view(built_in_tables());
  Source source_;
  std::uint64_t seed_;
  std::vector<Secondary> queue_;
};

}  // namespace spur::transport
