// A process's engines, one for each thread, and what they do when memory is short.
#pragma once

#include <functional>
#include <shared_mutex>

#include "sim/pipeline/backend.hpp"
#include "sim/pipeline/portion.hpp"

namespace spur {

class Lanes {
 public:
  using EngineMaker = std::function<std::unique_ptr<Engine>(std::size_t lane)>;

  /// Both must outlive it. Each engine is made when its lane first needs it.
  Lanes(const Job& job, const Backend& backend, EngineMaker make_engine = {});

  const Job& job() const { return job_; }
  const Backend& backend() const { return backend_; }

  /// In as many batches as it takes. One that does not fit in memory is halved, and a single
  /// history that does not fit runs alone, with all other lanes' memory released.
  Portion process(std::size_t lane, HistoryRange range, Timing timing);

 private:
  struct LaneState {
    std::unique_ptr<Engine> engine;
    std::uint64_t most_histories = UINT64_MAX;
    std::uint32_t batches_since_shrinking = 0;
  };

  /// Empty if the batch is too large; the lane's memory is then released.
  std::optional<BatchResult> attempt(std::size_t lane, HistoryRange range, Timing timing);
  BatchResult process_alone(std::size_t lane, HistoryRange range, Timing timing);

  const Job& job_;
  const Backend& backend_;
  EngineMaker make_engine_;
  std::vector<LaneState> lanes_;
  std::mutex turnstile_;  // keeps a lane that needs all memory from waiting for ever
  std::shared_mutex memory_;
};

}  // namespace spur
