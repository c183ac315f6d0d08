#include "sim/pipeline/scheduler.hpp"

#include <omp.h>

#include <exception>

namespace spur {
namespace {

/// Timing a batch on a GPU costs about 0.1 ms. Short ones are timed in bursts, which keep the
/// lanes' overlap in view.
Timing sample(std::uint64_t portion, double last_portion_s) {
  const bool is_timed = portion < 12 || portion % 96 < 6 || last_portion_s > 0.01;
  return is_timed ? Timing::overlapped : Timing::off;
}

void work_in_lane(WorkSource& source, Lanes& lanes, std::size_t lane, Timing timing,
                  double least_portion_s) {
  std::uint64_t events = lanes.backend().batch_events;
  std::optional<Portion> done;
  double last_s = 0;
  for (std::uint64_t count = 0;; ++count) {
    const HistoryRange range =
        source.exchange(lane, std::exchange(done, {}), {events, lanes.backend().batch_events});
    if (range.size() == 0) return;
    const double start_s = now_s();
    done = lanes.process(lane, range, timing == Timing::sampled ? sample(count, last_s) : timing);
    last_s = now_s() - start_s;
    for (Span& span : done->timeline) span.lane = static_cast<int>(lane);
    if (last_s < least_portion_s && events < max_batch_events) events *= 2;
  }
}

}  // namespace

Schedule::Schedule(const Job& job, HistoryRange histories, std::size_t lanes, PortionSink sink)
    : job_(job),
      unissued_(histories),
      delivered_end_(histories.first),
      lanes_(lanes),
      sink_(std::move(sink)) {}

HistoryRange Schedule::exchange(std::size_t /*lane*/, std::optional<Portion> done,
                                Appetite appetite) {
  if (done) deliver(std::move(*done));
  std::unique_lock lock(mutex_);
  std::optional<HistoryRange> range;
  progress_.wait(lock, [&] { return (range = take_if_due(appetite)).has_value(); });
  return *range;
}

void Schedule::stop() {
  const std::scoped_lock lock(mutex_);
  is_stopped_ = true;
  progress_.notify_all();
}

bool Schedule::is_stopped() {
  const std::scoped_lock lock(mutex_);
  return is_stopped_;
}

/// Whoever finds the next portion waiting feeds the sink, while the others go on working.
void Schedule::deliver(Portion portion) {
  std::unique_lock lock(mutex_);
  const std::uint64_t first = portion.histories.first;
  waiting_.emplace(first, std::move(portion));
  while (const auto next = waiting_.extract(delivered_end_)) {
    lock.unlock();
    sink_(next.mapped());
    lock.lock();
    delivered_end_ = next.mapped().histories.end;
    --under_way_;
    progress_.notify_all();
  }
}

std::optional<HistoryRange> Schedule::try_take(Appetite appetite) {
  const std::scoped_lock lock(mutex_);
  return take_if_due(appetite);
}

/// Holding back while many portions wait behind a slow one bounds their memory.
std::optional<HistoryRange> Schedule::take_if_due(Appetite appetite) {
  if (is_stopped_ || unissued_.size() == 0) return HistoryRange{};
  if (under_way_ == 8 * lanes_) return std::nullopt;
  const std::uint64_t fair_share = std::max(
      unissued_.size() / (2 * lanes_), first_batch(job_, unissued_, appetite.least_events).size());
  const HistoryRange range =
      first_batch(job_, {unissued_.first, unissued_.first + fair_share}, appetite.events);
  unissued_.first = range.end;
  ++under_way_;
  return range;
}

void work_through(WorkSource& source, Lanes& lanes, Timing timing, double least_portion_s) {
  std::exception_ptr failure;
  std::once_flag first_failure;
#pragma omp parallel num_threads(timing == Timing::alone ? 1 : lanes.backend().lanes)
  try {
    work_in_lane(source, lanes, static_cast<std::size_t>(omp_get_thread_num()), timing,
                 least_portion_s);
  } catch (...) {
    std::call_once(first_failure, [&] { failure = std::current_exception(); });
    source.stop();
  }
  if (failure) std::rethrow_exception(failure);
}

void process_job(Lanes& lanes, const PortionSink& sink, Timing timing) {
  Schedule schedule(lanes.job(), {0, lanes.job().history_count()},
                    static_cast<std::size_t>(lanes.backend().lanes), sink);
  work_through(schedule, lanes, timing);
}

}  // namespace spur
