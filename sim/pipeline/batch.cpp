#include "sim/pipeline/batch.hpp"

#include <algorithm>

namespace spur {

std::optional<HistoryRange> BatchPlanner::next() {
  constexpr std::uint64_t least_weight = 16;  // a history's tallies take room, however few its rows
  const std::uint64_t first = next_history_;
  std::uint64_t room = batch_events_;
  while (next_history_ < job_.history_count()) {
    const HistoryId id = job_.history(next_history_);
    const std::uint64_t weight = std::max<std::uint64_t>(job_.tracks[id.track].rows, least_weight);
    const std::uint64_t repeats_left = job_.deck.source.repeat - id.repeat;
    const std::uint64_t taken = std::min(repeats_left, room / weight);
    next_history_ += taken;
    room -= taken * weight;
    if (taken < repeats_left) break;
  }
  if (next_history_ == first) {
    if (first == job_.history_count()) return std::nullopt;
    ++next_history_;
  }
  return HistoryRange{first, next_history_};
}

const EventBatch& BatchLoader::load(HistoryRange range, HostTimer& timer) {
  timer.stage("input", [&] {
    const std::uint64_t first_track = job_.history(range.first).track;
    const std::uint64_t end_track = job_.history(range.end - 1).track + 1;
    if (first_track != first_track_ || end_track != end_track_) {
      std::size_t rows = 0;
      for (std::uint64_t track = first_track; track < end_track; ++track) {
        rows += job_.tracks[track].rows;
      }
      batch_.events.restart(rows);
      for (std::uint64_t track = first_track; track < end_track; ++track) {
        job_.events.append_track(track, batch_.events);
      }
      first_track_ = first_track;
      end_track_ = end_track;
    }

    batch_.histories.clear();
    std::uint32_t first_row = 0;
    for (std::uint64_t number = range.first; number < range.end; ++number) {
      const HistoryId id = job_.history(number);
      if (number > range.first && id.repeat == 0) first_row += batch_.histories.back().count;
      batch_.histories.push_back({id, first_row, job_.tracks[id.track].rows});
    }
  });
  return batch_;
}

}  // namespace spur
