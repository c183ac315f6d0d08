#include "sim/formats/species_file.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/formats/track_columns.hpp"
#include "sim/text/words.hpp"

namespace spur {
namespace {

constexpr std::size_t species_column = own_columns;

/// Letter case is ignored where that leaves no doubt.
const std::string& known_name(const TableReader& table, const std::vector<std::string>& known) {
  const std::string_view text = table.text(species_column);
  const auto exact = std::ranges::find(known, text);
  if (exact != known.end()) return *exact;
  const auto is_like = [&](const std::string& name) { return equal_ignoring_case(name, text); };
  if (std::ranges::count_if(known, is_like) != 1) {
    table.reject(species_column, "is not a known species", suggest(text, known));
  }
  return *std::ranges::find_if(known, is_like);
}

}  // namespace

SpeciesFile::SpeciesFile(const std::filesystem::path& path, SpeciesList& species,
                         const std::vector<std::string>& others, const Notes& notes) {
  std::vector<std::string> known = species.names();
  std::ranges::copy_if(others, std::back_inserter(known),
                       [&](const std::string& name) { return !species.find(name); });
  const Setting origin = text_setting(path.string(), "");
  TableReader table(path, track_columns_and({{"species"}}), notes);
  read_tracks(table, store_, [&] {
    return Row{read_position_nm(table), species.include(known_name(table, known), origin)};
  });
  for (std::size_t track = 0; track < store_.track_count(); ++track) {
    if (store_.row_count(track) <= max_batch_events) continue;
    throw InputError(
        {path.string()},
        fmt::format("track {} has over {} rows", store_.label(track), max_batch_events),
        "Split it into several tracks.");
  }
}

std::vector<TrackInfo> SpeciesFile::tracks() const {
  std::vector<TrackInfo> tracks(store_.track_count());
  for (std::size_t i = 0; i < tracks.size(); ++i) {
    tracks[i] = {store_.label(i), static_cast<std::uint32_t>(store_.row_count(i))};
  }
  return tracks;
}

void SpeciesFile::append_track(std::size_t track, SpeciesBatch& batch) const {
  store_.for_each_row(track, [&](const Row& row) {
    batch.push_back(static_cast<SpeciesId>(row.species), row.position_nm);
  });
  batch.end_history();
}

}  // namespace spur
