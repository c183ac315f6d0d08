#include "sim/formats/event_csv.hpp"

#include <algorithm>

#include "sim/formats/track_columns.hpp"
#include "sim/text/words.hpp"

namespace spur {
namespace {

enum EventColumn : std::uint8_t { state_column = own_columns, energy_column, parent_column };

State read_state(const TableReader& table) {
  const std::string_view text = table.text(state_column);
  const auto* found = std::ranges::find_if(
      state_names, [&](std::string_view name) { return equal_ignoring_case(name, text); });
  if (found == state_names.end()) {
    table.reject(state_column, "is not a known state", suggest(text, state_names));
  }
  return static_cast<State>(found - state_names.begin());
}

std::int32_t read_parent(TableReader& table, State state) {
  if (!table.has(parent_column)) return no_parent;
  if (state != State::electron && table.text(parent_column).empty()) return no_parent;
  if (table.text(parent_column).empty()) {
    table.reject(parent_column, "is empty", "Write -1 for an electron without an ion.");
  }
  const std::int64_t parent = table.integer(parent_column);
  if (parent < no_parent || parent >= max_batch_events) {
    table.reject(parent_column, "is not a row of its track",
                 "Count a track's rows from 0, or write -1 for none.");
  }
  if (parent != no_parent && state != State::electron) {
    table.reject(parent_column, "is given for a molecule", "Only electrons have one; write -1.");
  }
  return static_cast<std::int32_t>(parent);
}

}  // namespace

EventRows read_event_csv(const std::filesystem::path& path, const Notes& notes) {
  TableReader table(
      path, track_columns_and({{"state"}, {"energy", Dimension::energy}, {"parent", {}, false}}),
      notes);
  EventRows rows{"event CSV", "geant4-dna", {path}, table.has(parent_column)};
  read_tracks(table, rows.store, [&] {
    EventRow row{};
    row.position_nm = read_position_nm(table);
    row.state = read_state(table);
    row.energy_eV = table.number(energy_column);
    row.parent = read_parent(table, row.state);
    row.line = table.line();
    if (row.energy_eV < 0) table.reject(energy_column, "is negative", "Give 0 or more.");
    return row;
  });
  return rows;
}

}  // namespace spur
