// The columns that all tables of tracks share: track, x, y and z.
#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "sim/formats/event_rows.hpp"
#include "sim/formats/table_reader.hpp"

namespace spur {

/// The first four columns of the reader's list.
enum TrackColumn : std::uint8_t { track_column, x_column, y_column, z_column, own_columns };

inline std::vector<Column> track_columns_and(const std::vector<Column>& own) {
  std::vector<Column> columns{
      {"track"}, {"x", Dimension::length}, {"y", Dimension::length}, {"z", Dimension::length}};
  columns.insert(columns.end(), own.begin(), own.end());
  return columns;
}

inline Position read_position_nm(TableReader& table) {
  const auto coordinate_nm = [&](std::size_t column) {
    const double value = table.number(column);
    if (std::abs(value) > max_coordinate_nm) {
      table.reject(column, "is over a kilometre from the origin", "Check the column's unit.");
    }
    return value + 0.0;  // -0 becomes 0
  };
  return {coordinate_nm(x_column), coordinate_nm(y_column), coordinate_nm(z_column)};
}

/// Stores `read_row()` for every row of the table, under the row's track.
template <class Row, class ReadRow>
void read_tracks(TableReader& table, TrackStore<Row>& store, ReadRow read_row) {
  std::uint32_t headers = 0;
  std::size_t tracks_before_header = 0;
  std::size_t previous_track = 0;
  while (table.next_row()) {
    if (table.repeated_headers() != headers) {
      headers = table.repeated_headers();
      tracks_before_header = store.track_count();
    }
    const std::int64_t label = table.integer(track_column);
    const std::size_t track = store.append(label, read_row());
    if (track < tracks_before_header && track != previous_track) {
      table.reject(track_column, "comes again after a second header, as if two files were joined",
                   "Number their tracks apart, or remove that header if it is the same track.");
    }
    previous_track = track;
  }
  store.finish();
}

}  // namespace spur
