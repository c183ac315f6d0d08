// Keeps every lane busy, in this process or another, and hands on their portions in order.
#pragma once

#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>

#include "sim/pipeline/lanes.hpp"

namespace spur {

/// How many events a lane asks for. Near the end it gets fewer, so that all finish together.
struct Appetite {
  std::uint64_t events, least_events;
};

/// Where a lane gets its work.
class WorkSource {
 public:
  WorkSource() = default;
  WorkSource(const WorkSource&) = delete;
  WorkSource& operator=(const WorkSource&) = delete;
  virtual ~WorkSource() = default;

  /// Hands in the lane's last portion, and waits for more. Empty at the end.
  virtual HistoryRange exchange(std::size_t lane, std::optional<Portion> done,
                                Appetite appetite) = 0;

  /// Ends all lanes' work.
  virtual void stop() = 0;
};

using PortionSink = std::function<void(const Portion&)>;

class Schedule final : public WorkSource {
 public:
  /// `sink` gets every portion, first to last, one at a time. `lanes` counts those of all
  /// processes.
  Schedule(const Job& job, HistoryRange histories, std::size_t lanes, PortionSink sink);

  HistoryRange exchange(std::size_t lane, std::optional<Portion> done, Appetite appetite) override;
  void stop() override;

  /// The two halves of `exchange`, without waiting: null if it is too early for more work.
  void deliver(Portion portion);
  std::optional<HistoryRange> try_take(Appetite appetite);

  bool is_stopped();

 private:
  std::optional<HistoryRange> take_if_due(Appetite appetite);

  const Job& job_;
  HistoryRange unissued_;
  std::uint64_t delivered_end_;
  std::size_t lanes_, under_way_ = 0;
  PortionSink sink_;
  std::mutex mutex_;
  std::condition_variable progress_;
  std::map<std::uint64_t, Portion> waiting_;  // by first history
  bool is_stopped_ = false;
};

/// Runs each lane on an OpenMP thread until the source is empty; with Timing::alone, only the
/// first. A lane asks for one batch at a time, or as many as last `least_portion_s`. The first
/// exception stops all, and is thrown here.
void work_through(WorkSource& source, Lanes& lanes, Timing timing, double least_portion_s = 0);

/// A whole job in this process.
void process_job(Lanes& lanes, const PortionSink& sink, Timing timing = Timing::overlapped);

}  // namespace spur
