#include "sim/results/summary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "sim/text/input_error.hpp"

namespace spur {
namespace {

std::string describe_tracks(const Summary& summary) {
  if (summary.repeat <= 1) return fmt::format("{}", summary.tracks);
  return fmt::format("{} ({} in the source, each sampled {} times)", summary.tracks,
                     summary.tracks / summary.repeat, summary.repeat);
}

std::string_view describe_errors(ErrorBasis basis) {
  if (basis == ErrorBasis::tracks) return "with the standard error over independent tracks";
  return basis == ErrorBasis::repeats
             ? "with the standard error of the repeats alone: the source is one track"
             : "without errors: one track, sampled once, gives nothing to estimate them from";
}

std::string yield_table(const Yields& yields) {
  std::string table = fmt::format("  {:<10}{:>10}{:>12}\n", "species", "G at 1 ps", "error");
  for (std::size_t kind = 0; kind < yields.species.size(); ++kind) {
    if (yields.g[kind] == 0) continue;
    const double error = yields.g_stderr[kind];
    table +=
        fmt::format("  {:<10}{:>10.4f}{:>12}\n", printable(yields.species[kind]), yields.g[kind],
                    std::isnan(error) ? "n/a" : fmt::format("± {:.4f}", error));
  }
  return table;
}

}  // namespace

std::string to_text(const Summary& summary) {
  std::string text;
  const auto add = [&](std::string_view label, const std::string& value) {
    text += fmt::format("{:<15}{}\n", label, printable(value));
  };
  if (!summary.title.empty()) add("title", summary.title);
  add("source", fmt::format("{} ({})", summary.source, summary.source_format));
  add("pre-chemistry",
      fmt::format("{}, {} thermalisation", summary.prechemistry_model, summary.thermalisation));
  add("tracks", describe_tracks(summary));
  add("events", fmt::format("{}", summary.events));
  add("deposited", fmt::format("{:.6g} eV", summary.deposited_eV));
  add("digest", fmt::format("{} (seed {})", summary.digest, summary.seed));
  return text + fmt::format("\nYields in molecules per 100 eV, {}\n\n{}",
                            describe_errors(summary.yields.error_basis),
                            yield_table(summary.yields));
}

std::string to_json_text(const Summary& summary) {
  nlohmann::ordered_json json;
  Summary::for_each_scalar(summary,
                           [&](const char* name, const auto& value) { json[name] = value; });
  json["stage_digests"] = summary.stage_digests;
  const Yields& yields = summary.yields;
  json["g_stderr_basis"] = yields.error_basis_name();
  json["time_ps"] = yields.time_ps;
  for (std::size_t kind = 0; kind < yields.species.size(); ++kind) {
    for (std::size_t time = 0; time < yields.time_ps.size(); ++time) {
      json["g"][yields.species[kind]].push_back(yields.g[yields.cell(time, kind)]);
      json["g_stderr"][yields.species[kind]].push_back(yields.g_stderr[yields.cell(time, kind)]);
    }
  }
  return json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";  // NaN is null
}

}  // namespace spur
