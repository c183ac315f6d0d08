// A deck with all that it names loaded and checked. After this no input error can arise.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "sim/deck/deck.hpp"
#include "sim/formats/event_file.hpp"
#include "sim/formats/species_file.hpp"
#include "sim/models/chemistry_model.hpp"
#include "sim/models/prechemistry_model.hpp"

namespace spur {

/// The most events or species in a track that goes on to the chemistry.
constexpr std::uint32_t max_reacting_rows = 2'000'000;

struct Job {
  Deck deck;  // with every default filled in
  SpeciesList species;
  std::string source_format;
  std::vector<TrackInfo> tracks;
  std::vector<std::filesystem::path> inputs;  // every file that was read

  // Either events with a pre-chemical model, or molecules.
  std::optional<EventFile> events;
  std::optional<PrechemistryModel> prechemistry;
  std::optional<SpeciesFile> molecules;

  std::optional<ChemistryModel> chemistry;

  /// Histories are numbered track after track, with a track's repeats together.
  std::uint64_t history_count() const { return tracks.size() * deck.source.repeat; }

  HistoryId history(std::uint64_t number) const {
    return {number / deck.source.repeat, static_cast<std::uint32_t>(number % deck.source.repeat)};
  }

  /// How many numbers the chemistry reports for each history.
  std::size_t chemistry_counts() const {
    return chemistry ? chemistry->physics.parameters.counts_per_history() : 0;
  }
};

/// `make_events`, if given, stands in for the deck's file of events.
Job load_job(Deck deck, const Notes& notes, const std::function<EventRows()>& make_events = {});

}  // namespace spur
