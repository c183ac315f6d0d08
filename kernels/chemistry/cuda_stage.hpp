// The chemical stage on one lane of a GPU.
#pragma once

#include <cstdint>

#include "kernels/chemistry/arena.hpp"
#include "kernels/records/device_records.hpp"

namespace spur::chemistry {

class CudaStage {
 public:
  CudaStage(Lane& lane, const Model& model, std::uint64_t seed);

  /// `first_counts` are those of each species in each history, on the device. The batch gets more
  /// room, and starts again, for as long as a history runs out of it; so the host waits for it.
  void run(Lane& lane, const DeviceSpeciesView& species, const std::uint32_t* first_counts);

  DeviceTally& tally() { return tally_; }

 private:
  struct SortedRows {
    const std::uint64_t* keys;  // the history, above its place on the curve
    const std::uint32_t* rows;  // from the history's first
  };

  SortedRows sort_along_curve(Lane& lane, const DeviceSpeciesView& species);
  ArenaArrays hold_arenas(Lane& lane, const DeviceSpeciesView& species);

  Parcel tables_;
  ModelView model_;
  std::uint64_t seed_;
  ArenaLayout layout_;

  DeviceBuffer<std::uint64_t> keys_;  // two halves, between which the sort alternates
  DeviceBuffer<std::uint32_t> rows_;
  DeviceBuffer<std::byte> sort_scratch_;
  DeviceBuffer<Chunk> occupants_;
  DeviceBuffer<Birth> births_;
  DeviceBuffer<Plan> plans_;
  DeviceBuffer<double> event_ps_, due_ps_;
  DeviceBuffer<float> bounds_nm_;
  DeviceBuffer<std::uint32_t> due_slots_;
  DeviceBuffer<std::uint32_t> worst_ending_;
  Download<std::uint32_t> ending_download_;
  DeviceTally tally_;
};

}  // namespace spur::chemistry
