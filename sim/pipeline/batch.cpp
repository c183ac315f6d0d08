#include "sim/pipeline/batch.hpp"

#include <algorithm>

namespace spur {

std::optional<HistoryRange> BatchPlanner::next() {
  // A history's tallies and arena take room, however few its rows.
  const std::uint64_t least_weight = job_.chemistry ? 64 + job_.chemistry_counts() / 32 : 16;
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

const EventBatch& BatchLoader::load(HistoryRange range, HostTimer& timer, SpeciesBatch& molecules,
                                    BatchResult& result) {
  timer.stage("input", [&] {
    batch_.histories.clear();
    std::uint32_t first_row = 0;
    for (std::uint64_t number = range.first; number < range.end; ++number) {
      const HistoryId id = job_.history(number);
      if (number > range.first && id.repeat == 0) first_row += batch_.histories.back().count;
      batch_.histories.push_back({id, first_row, job_.tracks[id.track].rows});
    }

    if (job_.events) {
      load_events(*job_.events, batch_.histories.front().id.track,
                  batch_.histories.back().id.track + 1);
      result.event_count = total_rows(batch_.histories);
      return;
    }
    molecules.restart(total_rows(batch_.histories));
    for (const HistoryRows& history : batch_.histories)
      job_.molecules.value().append_track(history.id.track, molecules);
    result.at_start = tally_species(batch_.histories, molecules, job_.species.names().size());
  });
  return batch_;
}

void BatchLoader::load_events(const EventFile& file, std::uint64_t first_track,
                              std::uint64_t end_track) {
  if (first_track == first_track_ && end_track == end_track_) return;
  const HistoryRows& last = batch_.histories.back();
  batch_.events.restart(std::size_t{last.first} + last.count);
  for (std::uint64_t track = first_track; track < end_track; ++track)
    file.append_track(track, batch_.events);
  first_track_ = first_track;
  end_track_ = end_track;
}

}  // namespace spur
