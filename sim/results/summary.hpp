// What a result says, without its stored rows.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace spur {

constexpr double not_known = std::numeric_limits<double>::quiet_NaN();

/// The species that researchers compare. Every result lists them.
constexpr std::array<std::string_view, 5> main_species{"e_aq", "OH", "H", "H2", "H2O2"};

/// Whose scatter the standard errors come from.
enum class ErrorBasis : std::uint8_t { tracks, repeats, none };
constexpr std::array<std::string_view, 3> error_basis_names{"tracks", "repeats", "none"};

/// What every reaction keeps. Reducing equivalents are H atoms, less two for each O atom, less the
/// charge: 1 for e_aq, -2 for H2O2, 0 for water.
struct Conserved {
  std::int32_t charge = 0, reducing_equivalents = 0;
};

struct Yields {
  std::vector<double> time_ps;
  std::vector<std::string> species;
  std::vector<double> g, g_stderr;  // per 100 eV; time after time
  ErrorBasis error_basis = ErrorBasis::none;
  std::vector<Conserved> contents = {};  // of each species

  std::size_t cell(std::size_t time, std::size_t kind) const {
    return time * species.size() + kind;
  }
  std::string_view error_basis_name() const {
    return error_basis_names.at(static_cast<std::size_t>(error_basis));
  }

  std::optional<std::size_t> find(std::string_view name) const;
  std::optional<std::size_t> find(double at_ps) const;

  /// The times that are powers of ten, and the last.
  std::vector<std::size_t> decades() const;
};

/// How often a reaction took place, up to the end time.
struct ReactionYield {
  std::string equation;
  Conserved from_solution;
  std::uint64_t count = 0;
  double g = 0, g_stderr = 0;
};

/// All that decides a run's numbers: the program version, the deck's keys and the inputs' hashes.
using Fingerprint = std::map<std::string, std::string>;

/// Empty if they are the same. Otherwise, such as "seed is 2, and was 1".
std::string describe_change(const Fingerprint& before, const Fingerprint& now);

/// Per 100 eV, with what was taken from the solution counted against the track.
struct Balance {
  double charge = 0, reducing_equivalents = 0;
};

/// Texts are empty, and numbers `not_known`, where they do not apply.
struct Summary {
  std::string title, version, commit;
  std::string source, source_format, physics, particle;
  std::string prechemistry_model, thermalisation, chemistry_model, solution;
  std::uint64_t seed = 0, repeat = 1;
  std::uint64_t shard_index = 0, shard_count = 1;
  std::uint64_t tracks = 0, events = 0;  // simulated: repeats count, here and in the deposit
  std::uint64_t discarded = 0, below_range = 0;
  double energy_eV = not_known, let_keV_per_um = not_known;
  double deposited_eV = 0, untracked_eV = 0;
  std::string digest;
  std::map<std::string, std::string> stage_digests;
  Yields yields;
  std::vector<ReactionYield> reactions;

  std::string deck;
  std::map<std::string, std::string> models;  // each file's text, by stage
  Fingerprint fingerprint;
  bool stores_events = false, stores_species = false;

  /// A series has no yields of its own.
  std::vector<Summary> series;
  std::span<const Summary> points() const { return series.empty() ? std::span(this, 1) : series; }

  Balance balance_at_start() const;
  Balance balance_at_end() const;

  /// Those that took place, the most frequent first.
  std::vector<ReactionYield> leading_reactions(std::size_t most) const;

  /// Calls `visit(name, member)` for each plain value, under its name in HDF5 and JSON.
  static void for_each_scalar(auto& summary, auto visit) {
    visit("title", summary.title);
    visit("version", summary.version);
    visit("commit", summary.commit);
    visit("source", summary.source);
    visit("source_format", summary.source_format);
    visit("physics", summary.physics);
    visit("particle", summary.particle);
    visit("energy_eV", summary.energy_eV);
    visit("prechemistry_model", summary.prechemistry_model);
    visit("thermalisation", summary.thermalisation);
    visit("chemistry_model", summary.chemistry_model);
    visit("solution", summary.solution);
    visit("seed", summary.seed);
    visit("repeat", summary.repeat);
    visit("shard_index", summary.shard_index);
    visit("shard_count", summary.shard_count);
    visit("tracks", summary.tracks);
    visit("events", summary.events);
    visit("discarded", summary.discarded);
    visit("below_range", summary.below_range);
    visit("deposited_eV", summary.deposited_eV);
    visit("untracked_eV", summary.untracked_eV);
    visit("let_keV_per_um", summary.let_keV_per_um);
    visit("digest", summary.digest);
  }
};

}  // namespace spur
