#include "sim/pipeline/job.hpp"

#include <algorithm>
#include <utility>

#include "sim/models/built_in.hpp"
#include "sim/text/line_reader.hpp"

namespace spur {
namespace {

struct LoadedModel {
  SpeciesList species;
  PrechemistryModel model;
};

/// Also writes the thermalisation in use into the deck.
LoadedModel load_prechemistry(Deck::Prechemistry& settings, const ModelChoice& choice) {
  const std::string text = choice.is_file
                               ? read_text_file(choice.name)
                               : std::string(built_in_model_text("prechemistry", choice.name));
  LoadedModel loaded;
  loaded.model =
      read_prechemistry_model(text, choice.name, settings.thermalisation, loaded.species);
  settings.model = choice;
  settings.thermalisation = text_setting(choice.name, loaded.model.thermalisation);
  return loaded;
}

}  // namespace

Job load_job(Deck deck, const Notes& notes, const std::function<EventRows()>& make_events) {
  // A model that the deck names is checked before the events, which may take long to read.
  std::optional<LoadedModel> loaded;
  if (const auto choice = deck.prechemistry.model) {
    loaded = load_prechemistry(deck.prechemistry, *choice);
  }
  EventRows rows = make_events ? make_events() : read_event_rows(deck.source.events, notes);
  const ModelChoice choice =
      deck.prechemistry.model.value_or(ModelChoice{std::string(rows.fitting_model)});
  if (!loaded) loaded = load_prechemistry(deck.prechemistry, choice);

  std::vector<std::filesystem::path> inputs = rows.files;
  inputs.push_back(deck.file);
  if (choice.is_file) inputs.emplace_back(choice.name);
  if (deck.source.deposited) inputs.push_back(*deck.source.deposited);

  const std::string format(rows.format);
  const bool needs_parents =
      loaded->model.physics.parameters.recombination == prechemistry::RecombinationRule::parent;
  // Stored events get their parents too, so that they can be run again under any model.
  EventFile events(std::move(rows),
                   {needs_parents || deck.output.events, loaded->model.last_energy_eV}, notes);

  std::vector<TrackInfo> tracks = events.tracks();
  if (deck.source.deposited) read_deposits(*deck.source.deposited, tracks, notes);
  if (std::ranges::all_of(tracks, [](const TrackInfo& t) { return t.deposited_ueV == 0; })) {
    throw InputError({deck.source.deposited.value_or(deck.source.events).string()},
                     "no energy is deposited, so there are no yields per 100 eV",
                     "Give the energies, or each track's deposit in source.deposited.");
  }
  return {std::move(deck),   std::move(loaded->species), std::move(loaded->model), format,
          std::move(events), std::move(tracks),          std::move(inputs)};
}

}  // namespace spur
