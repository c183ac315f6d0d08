#include "sim/runs/ranks.hpp"

#include <fmt/format.h>

#include <atomic>
#include <deque>
#include <future>
#include <thread>

#include "sim/results/packing.hpp"

namespace spur {
namespace {

/// Long enough to hide a message's way there and back. Stored rows make a long portion large.
double least_shared_portion_s(const Job& job) {
  return job.deck.output.events || job.deck.output.species ? 0.03 : 0.2;
}

/// MPI's own waiting spins, and would take a core from a lane.
constexpr std::chrono::microseconds poll_interval{200};

/// A rank may ask for the next point's work while others still finish this one.
int request_tag(std::size_t point) { return static_cast<int>(point); }

/// Answers go to other ranks only, so a lane's number can be their tag.
int answer_tag(std::uint64_t lane) { return static_cast<int>(lane); }

struct Request {
  std::uint64_t lane;
  Appetite appetite;
  bool has_portion;
};

class RankZero final : public WorkSource {
 public:
  RankZero(Cluster& cluster, std::size_t point) : cluster_(cluster), point_(point) {}

  HistoryRange exchange(std::size_t lane, std::optional<Portion> done, Appetite appetite) override {
    Packer message;
    message(Request{lane, appetite, done.has_value()});
    if (done) message(*done);
    cluster_.send(0, request_tag(point_), message.bytes);
    while (!is_stopped_) {
      if (const auto answer = cluster_.poll(answer_tag(lane))) {
        return Unpacker(answer->content).take<HistoryRange>();
      }
      std::this_thread::sleep_for(poll_interval);
    }
    return {};
  }

  void stop() override { is_stopped_ = true; }

 private:
  Cluster& cluster_;
  std::size_t point_;
  std::atomic<bool> is_stopped_ = false;
};

void serve_lanes(Cluster& cluster, std::size_t point, std::size_t working_lanes, Schedule& schedule,
                 Traffic& traffic) {
  std::deque<std::pair<int, Request>> unanswered;
  while (working_lanes > 0 && !schedule.is_stopped()) {
    const double start_s = now_s();
    const auto message = cluster.poll(request_tag(point));
    if (message) {
      Unpacker content(message->content);
      const auto request = content.take<Request>();
      if (request.has_portion) schedule.deliver(content.take<Portion>());
      unanswered.emplace_back(message->rank, request);
    }
    for (; !unanswered.empty(); unanswered.pop_front()) {
      const auto& [rank, request] = unanswered.front();
      const std::optional<HistoryRange> range = schedule.try_take(request.appetite);
      if (!range) break;
      cluster.send(rank, answer_tag(request.lane), packed(*range));
      if (range->size() == 0) --working_lanes;
    }
    if (message) {
      traffic = {traffic.messages + 1, traffic.bytes + message->content.size(),
                 traffic.handling_s + now_s() - start_s};
    } else {
      std::this_thread::sleep_for(poll_interval);
    }
  }
}

std::string first_obstacle(const std::vector<Readiness>& ranks) {
  for (std::size_t rank = 0; rank < ranks.size(); ++rank) {
    const std::string& error = ranks[rank].input_error;
    if (!error.empty()) return rank == 0 ? error : fmt::format("rank {}: {}", rank, error);
    const std::string change = describe_change(ranks.front().identity, ranks[rank].identity);
    if (change.empty()) continue;
    return fmt::format(
        "rank {}: its run is not that of rank 0: {} there. Give every rank the same "
        "program, command and files.",
        rank, change);
  }
  return "";
}

}  // namespace

std::size_t agree_to_run(Cluster& cluster, const Readiness& own) {
  std::vector<Readiness> ranks;
  std::size_t lanes = 0;
  for (const Cluster::Bytes& bytes : cluster.share(packed(own))) {
    lanes += ranks.emplace_back(Unpacker(bytes).take<Readiness>()).lanes;
  }
  const std::string obstacle = first_obstacle(ranks);
  if (!obstacle.empty() && cluster.rank() == 0) {
    cluster.fail_together();
    throw InputError(obstacle);
  }
  return obstacle.empty() && !ranks.front().has_nothing_to_do ? lanes : 0;
}

void lead_ranks(Cluster& cluster, std::size_t point, std::size_t all_lanes, Schedule& schedule,
                Lanes& lanes, Timing timing, Traffic& traffic) {
  if (cluster.size() == 1) {
    work_through(schedule, lanes, timing);
    return;
  }
  auto serving = std::async(std::launch::async, [&] {
    try {
      const std::size_t other_lanes = all_lanes - static_cast<std::size_t>(lanes.backend().lanes);
      serve_lanes(cluster, point, other_lanes, schedule, traffic);
    } catch (...) {
      schedule.stop();
      throw;
    }
  });
  work_through(schedule, lanes, timing, least_shared_portion_s(lanes.job()));
  serving.get();
}

void follow_rank_zero(Cluster& cluster, std::size_t point, Lanes& lanes) {
  RankZero source(cluster, point);
  work_through(source, lanes, Timing::off, least_shared_portion_s(lanes.job()));
}

}  // namespace spur
