#include <vector>

#include "kernels/math/search.hpp"
#include "kernels/records/device_records.hpp"
#include "kernels/runtime/launch.cuh"

namespace spur {
namespace {

constexpr std::size_t digest_words = sizeof(Digest) / sizeof(std::uint32_t);

struct EventTargets {
  double *x_nm, *y_nm, *z_nm;
  float* energy_eV;
  std::int32_t* parent;
  State* state;
  std::uint32_t* history;
};

__global__ void repeat_tracks(EventsView tracks, const std::uint32_t* first_track_row,
                              DeviceEventsView batch, EventTargets to) {
  for_each_in_grid(batch.event_count, [&](std::uint32_t event) {
    const std::uint32_t history = count_below(batch.first, batch.history_count, event + 1) - 1;
    const std::uint32_t row = first_track_row[history] + (event - batch.first[history]);
    to.x_nm[event] = tracks.x_nm[row];
    to.y_nm[event] = tracks.y_nm[row];
    to.z_nm[event] = tracks.z_nm[row];
    to.energy_eV[event] = tracks.energy_eV[row];
    to.parent[event] = tracks.parent[row];
    to.state[event] = tracks.state[row];
    to.history[event] = history;
  });
}

}  // namespace

DeviceEventsView DeviceEvents::upload(Lane& lane, const EventBatch& batch) {
  std::vector<HistoryId> ids;
  std::vector<std::uint32_t> first_track_row;
  std::vector<std::uint32_t> first{0};
  for (const HistoryRows& history : batch.histories) {
    ids.push_back(history.id);
    first_track_row.push_back(history.first);
    first.push_back(first.back() + history.count);
  }
  const EventColumns& rows = batch.events;
  const auto [x_nm, y_nm, z_nm, energy_eV, parent, state, device_ids, track_row, device_first] =
      parcel_.send(lane, rows.x_nm, rows.y_nm, rows.z_nm, rows.energy_eV, rows.parent, rows.state,
                   ids, first_track_row, first);

  const std::uint32_t count = first.back();
  const EventTargets to{x_nm_.hold(lane, count),   y_nm_.hold(lane, count),
                        z_nm_.hold(lane, count),   energy_eV_.hold(lane, count),
                        parent_.hold(lane, count), state_.hold(lane, count),
                        history_.hold(lane, count)};
  const DeviceEventsView view{
      .events = {to.x_nm, to.y_nm, to.z_nm, to.energy_eV, to.parent, to.state},
      .history = to.history,
      .first = device_first,
      .ids = device_ids,
      .event_count = count,
      .history_count = static_cast<std::uint32_t>(ids.size())};
  launch(lane, over_items(lane, "repeat_tracks", count), repeat_tracks,
         EventsView{x_nm, y_nm, z_nm, energy_eV, parent, state}, track_row, view, to);
  return view;
}

DeviceTallyView DeviceTally::zeroed(Lane& lane, std::size_t count_entries) {
  size_ = digest_words + count_entries;
  std::uint32_t* words = words_.hold_filled(lane, size_, 0);
  return {reinterpret_cast<team::Word64*>(words), words + digest_words};
}

const std::uint32_t* DeviceTally::counts() const { return words_.data() + digest_words; }

StageTally DeviceTally::collect() const {
  const std::span<const std::uint32_t> words = download_.values();
  StageTally tally{.counts = {words.begin() + digest_words, words.end()}};
  std::memcpy(&tally.digest, words.data(), sizeof tally.digest);
  return tally;
}

SpeciesUpload::OnDevice SpeciesUpload::send(Lane& lane, const std::vector<HistoryRows>& histories,
                                            const SpeciesBatch& species,
                                            const std::vector<std::uint32_t>& counts) {
  std::vector<HistoryId> ids(histories.size());
  std::ranges::transform(histories, ids.begin(), &HistoryRows::id);
  const auto [x_nm, y_nm, z_nm, kinds, first, device_ids, device_counts] = parcel_.send(
      lane, species.x_nm, species.y_nm, species.z_nm, species.species, species.first, ids, counts);
  return {{x_nm, y_nm, z_nm, kinds, first, device_ids, species.size(),
           static_cast<std::uint32_t>(ids.size())},
          device_counts};
}

void SpeciesDownload::start(Lane& lane, const DeviceSpeciesView& species) {
  x_nm_.start(lane, species.x_nm, species.species_count);
  y_nm_.start(lane, species.y_nm, species.species_count);
  z_nm_.start(lane, species.z_nm, species.species_count);
  species_.start(lane, species.species, species.species_count);
  first_.start(lane, species.first, species.history_count + 1);
}

SpeciesBatch SpeciesDownload::collect() const {
  return {x_nm_.collect(), y_nm_.collect(), z_nm_.collect(), species_.collect(), first_.collect()};
}

}  // namespace spur
