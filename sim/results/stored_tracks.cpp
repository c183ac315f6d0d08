#include "sim/results/stored_tracks.hpp"

#include "sim/results/result_reader.hpp"

namespace spur {
namespace {

ResultReader open_as_source(const std::filesystem::path& path, std::string_view table) {
  ResultReader result(path);
  result.require_stored(table);
  if (!result.summary().series.empty()) {
    throw InputError({path.string()}, "this result is a series, and a source is one set of tracks",
                     "Write one point to a CSV file with spur export --point, and name that.");
  }
  return result;
}

void require_in_range(bool is_in_range, const ResultReader& result) {
  if (is_in_range) return;
  throw InputError({result.name()}, "a stored row is out of range, so the result is damaged",
                   "Name a whole file from spur run.");
}

Position stored_position_nm(const auto& columns, std::size_t row, const ResultReader& result) {
  const Position at{columns.x_nm[row], columns.y_nm[row], columns.z_nm[row]};
  require_in_range(
      std::max({std::abs(at.x), std::abs(at.y), std::abs(at.z)}) <= 2 * max_coordinate_nm, result);
  return at;
}

}  // namespace

void read_stored_events(const std::filesystem::path& path, EventRows& rows) {
  const ResultReader result = open_as_source(path, "events");
  std::uint64_t record = 0;
  result.for_each_track(
      0, "events",
      [&](std::int64_t label, double deposited_eV) {
        require_in_range(deposited_eV >= 0 && deposited_eV <= max_deposit_eV, result);
        rows.store.deposit_eV(rows.store.include(label)) = deposited_eV;
      },
      [&](const Rows& block, std::size_t i) {
        const Rows::Events& events = block.events;
        const bool may_have_parent = events.state[i] == State::electron;
        require_in_range(
            events.energy_eV[i] >= 0 && (may_have_parent || events.parent[i] == no_parent), result);
        rows.store.append(events.track[i],
                          {stored_position_nm(events, i, result), events.energy_eV[i], ++record,
                           events.parent[i], events.state[i]});
      });
  rows.finish({"Spur result", result.summary().physics, {path}, true});
}

TrackStore<SpeciesRow> read_stored_species(const std::filesystem::path& path,
                                           SpeciesList& species) {
  const ResultReader result = open_as_source(path, "species");
  const Summary& summary = result.summary();
  const Setting origin = text_setting(path.string(), "");
  TrackStore<SpeciesRow> store;
  std::int64_t first_label = 0;
  result.for_each_track(
      0, "species",
      [&](std::int64_t label, double deposited_eV) {
        require_in_range(deposited_eV >= 0 && deposited_eV <= max_deposit_eV, result);
        first_label = summary.repeat == 1 ? label : static_cast<std::int64_t>(store.track_count());
        for (std::int64_t repeat = 0; std::cmp_less(repeat, summary.repeat); ++repeat) {
          store.deposit_eV(store.include(first_label + repeat)) = deposited_eV;
        }
      },
      [&](const Rows& block, std::size_t i) {
        const Rows::Species& rows = block.species;
        require_in_range(rows.repeat[i] < summary.repeat, result);
        store.append(first_label + rows.repeat[i],
                     {stored_position_nm(rows, i, result),
                      species.include(summary.yields.species[rows.species[i]], origin)});
      });
  store.finish();
  return store;
}

}  // namespace spur
