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

struct Summary {
  std::string title, version, commit;
  std::string source, source_format;
  std::string prechemistry_model, thermalisation;
  std::uint64_t seed = 0;
  std::uint64_t tracks = 0, events = 0;  // simulated: repeats count, here and in the deposit
  std::uint64_t repeat = 1;
  double deposited_eV = 0;
  std::string digest;
  std::map<std::string, std::string> stage_digests;
  Yields yields;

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
    visit("seed", summary.seed);
    visit("tracks", summary.tracks);
    visit("events", summary.events);
    visit("repeat", summary.repeat);
    visit("deposited_eV", summary.deposited_eV);
    visit("digest", summary.digest);
  }
};

std::string to_text(const Summary& summary);
std::string to_json_text(const Summary& summary);

}  // namespace spur
