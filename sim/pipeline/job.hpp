// A deck with all that it names loaded and checked. After this no input error can arise.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "sim/deck/deck.hpp"
#include "sim/formats/event_file.hpp"
#include "sim/formats/species_file.hpp"
#include "sim/formats/spectrum.hpp"
#include "sim/models/chemistry_model.hpp"
#include "sim/models/prechemistry_model.hpp"
#include "sim/results/summary.hpp"

namespace spur {

/// The most events or species in a track that goes on to the chemistry.
constexpr std::uint32_t max_reacting_rows = 2'000'000;

struct Job {
  Deck deck;  // with every default filled in; never a series
  SpeciesList species;
  std::vector<Conserved> contents;  // of each species
  std::string source_format;
  std::string physics;  // that made the tracks, if it is known
  std::map<std::string, std::vector<std::filesystem::path>> inputs;  // by the key that names them

  // One of these three.
  std::optional<Spectrum> spectrum;
  std::optional<EventFile> events;
  std::optional<SpeciesFile> molecules;

  std::vector<TrackInfo> tracks;    // of a file
  std::uint64_t expected_rows = 0;  // of a particle's track, on average

  std::optional<PrechemistryModel> prechemistry;  // unless the source is molecules
  std::optional<ChemistryModel> chemistry;

  std::uint64_t track_count() const { return spectrum ? deck.source.beam.tracks : tracks.size(); }

  /// Histories are numbered track after track, with a track's repeats together.
  std::uint64_t history_count() const { return track_count() * deck.source.repeat; }
  HistoryId history(std::uint64_t number) const {
    return {number / deck.source.repeat, static_cast<std::uint32_t>(number % deck.source.repeat)};
  }

  /// Repeats of a track share its structure, so they count as one sample. With one track there is
  /// only their own scatter to go by.
  std::uint32_t histories_per_sample() const { return track_count() > 1 ? deck.source.repeat : 1; }

  /// Exact for a file, and an estimate for a particle.
  std::uint64_t rows_of(std::uint64_t track) const;

  /// How many numbers the chemistry reports for each history.
  std::size_t chemistry_counts() const {
    return chemistry ? chemistry->physics.parameters.counts_per_history() : 0;
  }
};

/// Stands in for the deck's files of events.
using EventMaker = std::function<EventRows()>;

Job load_job(Deck deck, const Notes& notes, const EventMaker& make_events = {});

}  // namespace spur
