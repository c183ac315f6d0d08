// What a result says, without its stored rows.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace spur {

/// Whose scatter the standard errors come from.
enum class ErrorBasis : std::uint8_t { tracks, repeats, none };
constexpr std::array<std::string_view, 3> error_basis_names{"tracks", "repeats", "none"};

struct Yields {
  std::vector<double> time_ps;
  std::vector<std::string> species;
  std::vector<double> g, g_stderr;  // per 100 eV; time after time
  ErrorBasis error_basis = ErrorBasis::none;

  std::size_t cell(std::size_t time, std::size_t kind) const {
    return time * species.size() + kind;
  }
  std::string_view error_basis_name() const {
    return error_basis_names.at(static_cast<std::size_t>(error_basis));
  }
};

/// How often a reaction took place, up to the end time.
struct ReactionYield {
  std::string equation;
  std::uint64_t count;
  double g, g_stderr;
};

struct Summary {
  std::string title, version, commit;
  std::string source, source_format;
  std::string prechemistry_model, thermalisation, chemistry_model,
      solution;  // empty without the stage
  std::uint64_t seed = 0;
  std::uint64_t tracks = 0, events = 0;  // simulated: repeats count, here and in the deposit
  std::uint64_t repeat = 1;
  double deposited_eV = 0;
  std::string digest;
  std::map<std::string, std::string> stage_digests;
  Yields yields;
  std::vector<ReactionYield> reactions;

  /// Calls `visit(name, member)` for each plain value, under its name in HDF5 and JSON.
  template <class Self, class Visit>
  static void for_each_scalar(Self& summary, Visit visit) {
    visit("title", summary.title);
    visit("version", summary.version);
    visit("commit", summary.commit);
    visit("source", summary.source);
    visit("source_format", summary.source_format);
    visit("prechemistry_model", summary.prechemistry_model);
    visit("thermalisation", summary.thermalisation);
    visit("chemistry_model", summary.chemistry_model);
    visit("solution", summary.solution);
    visit("seed", summary.seed);
    visit("tracks", summary.tracks);
    visit("events", summary.events);
    visit("repeat", summary.repeat);
    visit("deposited_eV", summary.deposited_eV);
    visit("digest", summary.digest);
  }
};

enum class YieldUnit : std::uint8_t { per_100eV, umol_per_J };

std::string to_text(const Summary& summary, YieldUnit unit = YieldUnit::per_100eV);
std::string to_json_text(const Summary& summary, YieldUnit unit = YieldUnit::per_100eV);

}  // namespace spur
