#include "sim/pipeline/scheduler.hpp"

#include <omp.h>

#include <condition_variable>
#include <exception>
#include <map>
#include <mutex>
#include <utility>

namespace spur {
namespace {

/// Timing a batch on a GPU costs about 0.1 ms. Short ones are timed in bursts, which keep the
/// lanes' overlap in view.
Timing sample(std::uint64_t batch, double last_batch_s) {
  const bool is_timed = batch < 32 || batch % 256 < 16 || last_batch_s > 0.01;
  return is_timed ? Timing::overlapped : Timing::off;
}

class Schedule {
 public:
  Schedule(BatchPlanner planner, std::size_t lanes, const BatchSink& sink)
      : planner_(planner), most_ahead_(4 * lanes), sink_(sink) {}

  void work(Engine& engine, int lane, Timing timing) {
    try {
      double last_batch_s = 0;
      while (const auto ticket = take()) {
        const double start_s = now_s();
        BatchResult result = engine.process(
            ticket->second,
            timing == Timing::sampled ? sample(ticket->first, last_batch_s) : timing);
        last_batch_s = now_s() - start_s;
        for (Span& span : result.timeline) span.lane = lane;
        deliver(ticket->first, std::move(result));
      }
    } catch (...) {
      const std::lock_guard lock(mutex_);
      if (!failure_) failure_ = std::current_exception();
      progress_.notify_all();
    }
  }

  void throw_failure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  /// Waits while too many results are held up behind a slow batch, which bounds their memory.
  std::optional<std::pair<std::uint64_t, HistoryRange>> take() {
    std::unique_lock lock(mutex_);
    progress_.wait(lock, [&] { return failure_ || issued_ - delivered_ < most_ahead_; });
    const auto range = failure_ ? std::nullopt : planner_.next();
    if (!range) return std::nullopt;
    return std::pair(issued_++, *range);
  }

  /// Whoever finds the next result waiting feeds the sink, while the others go on working.
  void deliver(std::uint64_t number, BatchResult result) {
    std::unique_lock lock(mutex_);
    waiting_.emplace(number, std::move(result));
    while (const auto next = waiting_.extract(delivered_)) {
      lock.unlock();
      sink_(next.mapped());
      lock.lock();
      ++delivered_;
      progress_.notify_all();
    }
  }

  BatchPlanner planner_;
  std::size_t most_ahead_;
  const BatchSink& sink_;
  std::mutex mutex_;
  std::condition_variable progress_;
  std::uint64_t issued_ = 0, delivered_ = 0;
  std::map<std::uint64_t, BatchResult> waiting_;
  std::exception_ptr failure_;
};

}  // namespace

void process_batches(BatchPlanner planner, const Engines& engines, const BatchSink& sink,
                     Timing timing) {
  Schedule schedule(planner, engines.size(), sink);
#pragma omp parallel num_threads(timing == Timing::alone ? 1 : static_cast<int>(engines.size()))
  {
    const int lane = omp_get_thread_num();
    schedule.work(*engines[static_cast<std::size_t>(lane)], lane, timing);
  }
  schedule.throw_failure();
}

}  // namespace spur
