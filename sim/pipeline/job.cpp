#include "sim/pipeline/job.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "sim/models/built_in.hpp"
#include "sim/text/line_reader.hpp"

namespace spur {
namespace {

std::string model_text(const ModelChoice& choice, std::string_view stage, Job& job) {
  if (!choice.is_file) return std::string(built_in_model_text(stage, choice.name));
  job.inputs.emplace_back(choice.name);
  return read_text_file(choice.name);
}

/// Also writes the model and thermalisation in use into the deck.
void load_prechemistry(const ModelChoice& choice, Job& job) {
  Deck::Prechemistry& settings = job.deck.prechemistry;
  job.prechemistry = read_prechemistry_model(model_text(choice, "prechemistry", job), choice.name,
                                             settings.thermalisation, job.species);
  settings.model = choice;
  settings.thermalisation = text_setting(choice.name, job.prechemistry->thermalisation);
}

void load_events(Job& job, const Notes& notes, const std::function<EventRows()>& make_events) {
  // A model that the deck names is checked before the events, which may take long to read.
  if (const auto choice = job.deck.prechemistry.model) load_prechemistry(*choice, job);
  EventRows rows = make_events ? make_events() : read_event_rows(job.deck.source.file, notes);
  if (!job.prechemistry) load_prechemistry({std::string(rows.fitting_model)}, job);
  job.inputs.insert(job.inputs.end(), rows.files.begin(), rows.files.end());
  job.source_format = rows.format;

  // Stored events get their parents too, so that they can be run again under any model.
  const PrechemistryModel& model = job.prechemistry.value();
  const bool needs_parents = job.deck.output.events || model.physics.parameters.recombination ==
                                                           prechemistry::RecombinationRule::parent;
  job.tracks =
      job.events.emplace(std::move(rows), EventChecks{needs_parents, model.last_energy_eV}, notes)
          .tracks();
}

void load_molecules(Job& job, const std::optional<ReactionFile>& reactions, const Notes& notes) {
  const std::vector<std::string> others =
      reactions ? reactions->species_names() : std::vector<std::string>();
  job.tracks = job.molecules.emplace(job.deck.source.file, job.species, others, notes).tracks();
  job.inputs.push_back(job.deck.source.file);
  job.source_format = "species CSV";
}

void load_deposits(Job& job, const Notes& notes) {
  const Deck::Source& source = job.deck.source;
  if (source.deposited) {
    read_deposits(*source.deposited, job.tracks, notes);
    job.inputs.push_back(*source.deposited);
  }
  if (std::ranges::all_of(job.tracks, [](const TrackInfo& t) { return t.deposited_ueV == 0; })) {
    throw InputError({source.deposited.value_or(source.file).string()},
                     "no energy is deposited, so there are no yields per 100 eV",
                     "Give the energies, or each track's deposit in source.deposited.");
  }
}

void load_chemistry(Job& job, const ReactionFile& reactions, const Notes& notes) {
  const TrackInfo largest = std::ranges::max(job.tracks, {}, &TrackInfo::rows);
  if (largest.rows > max_reacting_rows) {
    throw InputError(
        {job.deck.source.file.string()},
        fmt::format(
            "track {} has {} rows, and the chemistry's limit is {} events or species a track",
            largest.label, largest.rows, max_reacting_rows),
        "Split it into several tracks, or leave out [chemistry].");
  }
  std::vector<std::string> unknown = job.species.names();
  std::erase_if(unknown, [&](const std::string& name) { return reactions.find(name) != nullptr; });
  if (!unknown.empty()) {
    notes(
        printable(fmt::format("the chemical model lacks {}: any that a track holds will not react",
                              fmt::join(unknown, ", "))));
  }
  job.chemistry = build_chemistry(reactions, job.deck.chemistry.value(), job.species);
  if (job.prechemistry) {
    job.prechemistry->physics.parameters.species_count =
        static_cast<std::uint32_t>(job.species.names().size());
  }
}

}  // namespace

Job load_job(Deck deck, const Notes& notes, const std::function<EventRows()>& make_events) {
  Job job;
  job.deck = std::move(deck);
  job.inputs.push_back(job.deck.file);
  std::optional<ReactionFile> reactions;
  if (const auto& chemistry = job.deck.chemistry) {
    reactions = read_reaction_file(model_text(chemistry->model, "chemistry", job),
                                   chemistry->model.name, chemistry->spin);
    check_solutes(*reactions, *chemistry);
  }
  if (job.deck.source.kind == SourceKind::events) {
    load_events(job, notes, make_events);
  } else {
    load_molecules(job, reactions, notes);
  }
  load_deposits(job, notes);
  if (reactions) load_chemistry(job, *reactions, notes);
  return job;
}

}  // namespace spur
