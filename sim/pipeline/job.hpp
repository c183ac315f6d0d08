// A deck with all that it names loaded and checked. After this no input error can arise.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "sim/deck/deck.hpp"
#include "sim/formats/event_file.hpp"
#include "sim/models/prechemistry_model.hpp"

namespace spur {

struct Job {
  Deck deck;  // with every default filled in
  SpeciesList species;
  PrechemistryModel prechemistry;
  std::string source_format;
  EventFile events;
  std::vector<TrackInfo> tracks;
  std::vector<std::filesystem::path> inputs;  // every file that was read

  /// Histories are numbered track after track, with a track's repeats together.
  std::uint64_t history_count() const { return tracks.size() * deck.source.repeat; }

  HistoryId history(std::uint64_t number) const {
    return {number / deck.source.repeat, static_cast<std::uint32_t>(number % deck.source.repeat)};
  }
};

/// `make_events`, if given, stands in for the deck's file of events.
Job load_job(Deck deck, const Notes& notes, const std::function<EventRows()>& make_events = {});

}  // namespace spur
