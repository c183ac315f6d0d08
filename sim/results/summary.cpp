#include "sim/results/summary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <span>

#include "sim/text/input_error.hpp"
#include "sim/text/quantity.hpp"

namespace spur {
namespace {

constexpr double umol_per_J_in_g = 0.10364270;  // 1e6 / (100 eV times Avogadro's number)
constexpr std::size_t reactions_shown = 8;
constexpr std::size_t most_columns = 7;

double scale_of(YieldUnit unit) { return unit == YieldUnit::umol_per_J ? umol_per_J_in_g : 1; }

std::string_view name_of(YieldUnit unit) {
  return unit == YieldUnit::umol_per_J ? "umol/J" : "molecules per 100 eV";
}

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

std::string with_error(double g, double error, YieldUnit unit) {
  const int decimals = unit == YieldUnit::umol_per_J ? 4 : 3;
  if (g == 0) return "0";
  const std::string value = fmt::format("{:.{}f}", g * scale_of(unit), decimals);
  return std::isnan(error) ? value
                           : fmt::format("{} ± {:.{}f}", value, error * scale_of(unit), decimals);
}

std::string time_label(double time_ps) { return format_quantity(time_ps, Dimension::time); }

/// The powers of ten, and the end.
std::vector<std::size_t> times_to_show(const Yields& yields) {
  std::vector<std::size_t> times;
  for (std::size_t time = 0; time < yields.time_ps.size(); ++time) {
    const double decades = std::log10(yields.time_ps[time]);
    if (std::abs(decades - std::round(decades)) < 1e-9 || time + 1 == yields.time_ps.size())
      times.push_back(time);
  }
  return times;
}

/// Species run down, and times across in blocks. Species that would only print as 0 are left out.
std::string yield_tables(const Yields& yields, YieldUnit unit) {
  const std::vector<std::size_t> times = times_to_show(yields);
  const std::size_t blocks = (times.size() + most_columns - 1) / most_columns;
  const std::size_t columns = (times.size() + blocks - 1) / blocks;
  std::string text;
  for (std::size_t first = 0; first < times.size(); first += columns) {
    const auto block = std::span(times).subspan(first, std::min(columns, times.size() - first));
    diagnostics::TextTable table{{""}};
    for (const std::size_t time : block) table[0].push_back(time_label(yields.time_ps[time]));
    for (std::size_t kind = 0; kind < yields.species.size(); ++kind) {
      const auto shows = [&](std::size_t time) {
        return yields.g[yields.cell(time, kind)] >= 5e-4;
      };
      if (std::ranges::none_of(block, shows)) continue;
      std::vector<std::string>& row = table.emplace_back(1, yields.species[kind]);
      for (const std::size_t time : block) {
        const std::size_t cell = yields.cell(time, kind);
        row.push_back(with_error(yields.g[cell], yields.g_stderr[cell], unit));
      }
    }
    text += "\n" + diagnostics::lay_out(table);
  }
  return text;
}

std::string reaction_table(const Summary& summary, YieldUnit unit) {
  std::vector<ReactionYield> leading = summary.reactions;
  std::erase_if(leading, [](const ReactionYield& reaction) { return reaction.count == 0; });
  if (leading.empty()) return "";
  std::ranges::stable_sort(leading, std::greater{}, &ReactionYield::count);
  leading.resize(std::min(leading.size(), reactions_shown));
  diagnostics::TextTable table;
  for (const ReactionYield& reaction : leading) {
    table.push_back({reaction.equation, with_error(reaction.g, reaction.g_stderr, unit)});
  }
  return fmt::format("\nThe leading reactions up to {}, in the same unit\n\n{}",
                     time_label(summary.yields.time_ps.back()), diagnostics::lay_out(table));
}

}  // namespace

std::string to_text(const Summary& summary, YieldUnit unit) {
  std::string text;
  const auto add = [&](std::string_view label, const std::string& value) {
    text += fmt::format("{:<15}{}\n", label, printable(value));
  };
  if (!summary.title.empty()) add("title", summary.title);
  add("source", fmt::format("{} ({})", summary.source, summary.source_format));
  if (!summary.prechemistry_model.empty()) {
    add("pre-chemistry",
        fmt::format("{}, {} thermalisation", summary.prechemistry_model, summary.thermalisation));
  }
  if (!summary.chemistry_model.empty())
    add("chemistry", summary.chemistry_model + ", " + summary.solution);
  add("tracks", describe_tracks(summary));
  if (summary.events > 0) add("events", fmt::format("{}", summary.events));
  add("deposited", fmt::format("{:.6g} eV", summary.deposited_eV));
  add("digest", fmt::format("{} (seed {})", summary.digest, summary.seed));
  return text +
         fmt::format("\nYields in {}, {}\n", name_of(unit),
                     describe_errors(summary.yields.error_basis)) +
         yield_tables(summary.yields, unit) + reaction_table(summary, unit);
}

std::string to_json_text(const Summary& summary, YieldUnit unit) {
  nlohmann::ordered_json json;
  Summary::for_each_scalar(summary,
                           [&](const char* name, const auto& value) { json[name] = value; });
  json["stage_digests"] = summary.stage_digests;
  const Yields& yields = summary.yields;
  const double scale = scale_of(unit);
  json["g_unit"] = name_of(unit);
  json["g_stderr_basis"] = yields.error_basis_name();
  json["time_ps"] = yields.time_ps;
  for (std::size_t kind = 0; kind < yields.species.size(); ++kind) {
    for (std::size_t time = 0; time < yields.time_ps.size(); ++time) {
      json["g"][yields.species[kind]].push_back(scale * yields.g[yields.cell(time, kind)]);
      json["g_stderr"][yields.species[kind]].push_back(scale *
                                                       yields.g_stderr[yields.cell(time, kind)]);
    }
  }
  json["reactions"] = nlohmann::ordered_json::array();
  for (const ReactionYield& reaction : summary.reactions) {
    json["reactions"].push_back({{"equation", reaction.equation},
                                 {"count", reaction.count},
                                 {"g", scale * reaction.g},
                                 {"g_stderr", scale * reaction.g_stderr}});
  }
  return json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";  // NaN is null
}

}  // namespace spur
