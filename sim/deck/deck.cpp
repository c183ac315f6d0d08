#include "sim/deck/deck.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "sim/models/built_in.hpp"
#include "sim/text/line_reader.hpp"
#include "sim/text/words.hpp"

namespace spur {
namespace {

namespace fs = std::filesystem;

constexpr double max_end_time_ps = 1e15;
constexpr std::int64_t max_repeat = 1'000'000'000;

/// A path in a deck starts from the deck's folder, and one on the command line from the shell's.
fs::path resolve(const Setting& setting, const Deck& deck) {
  const bool in_deck = setting.where.line != 0;
  const fs::path path = (in_deck ? deck.file.parent_path() : fs::current_path()) / setting.text();
  std::error_code error;
  const fs::path folder = fs::canonical(path.parent_path(), error);
  return error ? path : folder / path.filename();
}

bool is_file(const fs::path& path) {
  std::error_code error;
  return fs::is_regular_file(path, error);
}

fs::path existing_file(const Setting& setting, const Deck& deck) {
  fs::path path = resolve(setting, deck);
  if (!is_file(path)) {
    setting.reject(fmt::format("there is no file {} at {}", setting.shown(), quote(path.string())),
                   "Paths in a deck start from the deck's folder; in --set, from the current one.");
  }
  return path;
}

ModelChoice read_model_choice(const Setting& setting, const Deck& deck, std::string_view stage) {
  const std::vector<std::string> names = built_in_model_names(stage);
  const std::string name = lower_case(trimmed(setting.text()));
  if (std::ranges::find(names, name) != names.end()) return {name};
  const fs::path path = resolve(setting, deck);
  if (!is_file(path)) {
    setting.reject(fmt::format("{} is neither a built-in model nor a file at {}", setting.shown(),
                               quote(path.string())),
                   suggest(name, names));
  }
  return {path.string(), true};
}

void read_source(const Setting& source, Deck& deck) {
  source.allow_only({"events", "species", "deposited", "repeat"});
  const Setting* events = source.find("events");
  const Setting* species = source.find("species");
  if (events == nullptr && species == nullptr) {
    source.reject("it names no input", "Add events = \"tracks.csv\", or species = \"at_1ps.csv\".");
  }
  if (events != nullptr && species != nullptr)
    species->reject("the source has events too", "Keep one of the two.");
  deck.source.kind = events != nullptr ? SourceKind::events : SourceKind::species;
  deck.source.file = existing_file(events != nullptr ? *events : *species, deck);
  if (species != nullptr && source.find("deposited") == nullptr) {
    species->reject("a file of species holds no energies to divide the yields by",
                    "Add deposited = \"deposited.csv\", with the columns track,deposited_eV.");
  }
  if (const Setting* file = source.find("deposited")) {
    deck.source.deposited = existing_file(*file, deck);
  }
  if (const Setting* repeat = source.find("repeat")) {
    deck.source.repeat = static_cast<std::uint32_t>(repeat->integer(1, max_repeat));
  }
}

void read_prechemistry(const Setting& table, Deck& deck) {
  table.allow_only({"model", "thermalisation"});
  if (const Setting* model = table.find("model")) {
    deck.prechemistry.model = read_model_choice(*model, deck, "prechemistry");
  }
  if (const Setting* name = table.find("thermalisation")) deck.prechemistry.thermalisation = *name;
}

void read_chemistry(const Setting& table, Deck& deck) {
  table.allow_only(
      {"model", "end_time", "points_per_decade", "pH", "solutes", "spin", "tolerance"});
  Deck::Chemistry chemistry;
  if (const Setting* model = table.find("model"))
    chemistry.model = read_model_choice(*model, deck, "chemistry");
  if (const Setting* time = table.find("end_time")) {
    chemistry.end_time_ps = time->quantity(Dimension::time, 0, max_end_time_ps);
    if (chemistry.end_time_ps <= 1) {
      time->reject(time->shown() + " is not after the start, at 1 ps",
                   "Give a later time, or leave out [chemistry].");
    }
  }
  if (const Setting* points = table.find("points_per_decade")) {
    chemistry.points_per_decade = static_cast<int>(points->integer(1, 100));
  }
  if (const Setting* pH = table.find("pH")) chemistry.pH = pH->number(-1, 15);
  if (const Setting* spin = table.find("spin")) chemistry.spin = spin->boolean();
  if (const Setting* tolerance = table.find("tolerance"))
    chemistry.tolerance = tolerance->number(1e-12, 0.1);
  if (const Setting* solutes = table.find("solutes")) {
    for (const Setting& solute : solutes->table()) {
      chemistry.solutes.push_back({solute, solute.quantity(Dimension::concentration, 0, 20)});
    }
  }
  deck.chemistry = chemistry;
}

/// What only applies to events.
void refuse_event_settings(const Setting& root, const Deck& deck) {
  constexpr std::string_view problem = "the source is species at 1 ps, which have no events";
  if (const Setting* table = root.find("prechemistry"))
    table->reject(problem, "Remove this table.");
  if (deck.output.events) root.at("output").at("events").reject(problem, "Remove this key.");
}

std::string solutes_to_toml(const std::vector<Solute>& solutes) {
  std::vector<std::string> entries(solutes.size());
  std::ranges::transform(solutes, entries.begin(), [](const Solute& solute) {
    return fmt::format(" {} = \"{}\"", toml_string(solute.origin.name),
                       format_quantity(solute.concentration_M, Dimension::concentration));
  });
  return fmt::format("{{{}{}}}", fmt::join(entries, ","), entries.empty() ? "" : " ");
}

void read_output(const Setting& table, Deck& deck) {
  table.allow_only({"events", "species"});
  if (const Setting* events = table.find("events")) deck.output.events = events->boolean();
  if (const Setting* species = table.find("species")) deck.output.species = species->boolean();
}

}  // namespace

Deck read_deck(const fs::path& file, const std::vector<std::string>& overrides) {
  Setting root = parse_toml(read_text_file(file), file.string());
  for (const std::string& assignment : overrides) override_setting(root, assignment);
  root.allow_only({"title", "seed", "source", "prechemistry", "chemistry", "output"});

  Deck deck;
  deck.file = fs::absolute(file);
  if (const Setting* title = root.find("title")) deck.title = title->text();
  if (const Setting* seed = root.find("seed")) {
    deck.seed =
        static_cast<std::uint64_t>(seed->integer(0, std::numeric_limits<std::int64_t>::max()));
  }
  if (root.find("source") == nullptr) {
    root.reject(root.children.empty() ? "the deck is empty" : "the deck has no [source] table",
                "Add [source] with events = \"tracks.csv\" below it.");
  }
  if (const Setting* table = root.find("prechemistry")) read_prechemistry(*table, deck);
  if (const Setting* table = root.find("output")) read_output(*table, deck);
  if (const Setting* table = root.find("chemistry")) read_chemistry(*table, deck);
  read_source(root.at("source"), deck);
  if (deck.source.kind == SourceKind::species) refuse_event_settings(root, deck);
  return deck;
}

std::string to_toml(const Deck& deck) {
  std::string toml;
  const auto add = [&](std::string_view key, const auto& value) {
    toml += fmt::format("{} = {}\n", key, value);
  };
  if (!deck.title.empty()) add("title", toml_string(deck.title));
  add("seed", deck.seed);

  toml += "\n[source]\n";
  const bool has_events = deck.source.kind == SourceKind::events;
  add(has_events ? "events" : "species", toml_string(deck.source.file.string()));
  if (deck.source.deposited) {
    add("deposited", toml_string(deck.source.deposited->string()));
  } else {
    toml += "# Without 'deposited', a track's deposit is the sum of its events' energies.\n";
  }
  add("repeat", deck.source.repeat);

  if (has_events) toml += "\n[prechemistry]\n";
  const Deck::Prechemistry& prechemistry = deck.prechemistry;
  if (prechemistry.model) add("model", toml_string(prechemistry.model->name));
  if (prechemistry.thermalisation) {
    add("thermalisation", toml_string(prechemistry.thermalisation->text()));
  }

  if (const auto& chemistry = deck.chemistry) {
    toml += "\n[chemistry]\n";
    add("model", toml_string(chemistry->model.name));
    add("end_time", toml_string(format_quantity(chemistry->end_time_ps, Dimension::time)));
    add("points_per_decade", chemistry->points_per_decade);
    add("pH", chemistry->pH);
    add("solutes", solutes_to_toml(chemistry->solutes));
    add("spin", chemistry->spin);
    add("tolerance", chemistry->tolerance);
  }

  toml += "\n[output]\n";
  add("events", deck.output.events);
  add("species", deck.output.species);
  return toml;
}

}  // namespace spur
