// The unit of work: consecutive histories, and what comes of them.
#pragma once

#include <cstdint>
#include <optional>

#include "kernels/records/events.hpp"
#include "kernels/records/species.hpp"
#include "kernels/runtime/timeline.hpp"
#include "sim/pipeline/job.hpp"

namespace spur {

struct HistoryRange {
  std::uint64_t first = 0, end = 0;
};

struct BatchResult {
  HistoryRange histories;
  std::uint64_t event_count = 0;
  StageTally at_start = {};  // the molecules at 1 ps
  StageTally chemistry = {};
  SpeciesBatch species = {};  // only if the deck stores them
  Timeline timeline = {};
};

/// Cuts a job into batches of at most `batch_events` events. A larger history is a batch by itself.
class BatchPlanner {
 public:
  BatchPlanner(const Job& job, std::uint32_t batch_events)
      : job_(job), batch_events_(batch_events) {}

  std::optional<HistoryRange> next();

 private:
  const Job& job_;
  std::uint32_t batch_events_;
  std::uint64_t next_history_ = 0;
};

/// Fetches a batch's input from the job's file.
class BatchLoader {
 public:
  explicit BatchLoader(const Job& job) : job_(job) {}

  /// Returns the histories, with their events, valid until the next call. If the source is
  /// molecules, they go to `molecules` and their tally to `result`.
  const EventBatch& load(HistoryRange range, HostTimer& timer, SpeciesBatch& molecules,
                         BatchResult& result);

 private:
  /// Unless they are those of the batch before.
  void load_events(const EventFile& file, std::uint64_t first_track, std::uint64_t end_track);

  const Job& job_;
  EventBatch batch_;
  std::uint64_t first_track_ = 0, end_track_ = 0;
};

}  // namespace spur
