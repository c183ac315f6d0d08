// A file of events in any format: checked from end to end, and ready to be read track by track.
#pragma once

#include <filesystem>
#include <vector>

#include "sim/formats/deposits.hpp"
#include "sim/formats/event_rows.hpp"

namespace spur {

/// Tells the format from the content.
EventRows read_event_rows(const std::filesystem::path& path, const Notes& notes);

struct EventChecks {
  bool needs_parents;     // if the file has none, find them
  double last_energy_eV;  // where the model's tables end
};

class EventFile {
 public:
  EventFile(EventRows rows, const EventChecks& checks, const Notes& notes);

  /// The deposit of each is the sum of its events' energies.
  const std::vector<TrackInfo>& tracks() const { return tracks_; }

  /// Safe from any thread.
  void append_track(std::size_t track, EventColumns& events) const;

 private:
  TrackStore<EventRow> store_;
  std::vector<TrackInfo> tracks_;
};

}  // namespace spur
