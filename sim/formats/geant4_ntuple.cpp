#include "sim/formats/geant4_ntuple.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "sim/formats/track_columns.hpp"

namespace spur {
namespace {

constexpr std::size_t max_ntuple_header_lines = 1000;

// After those that all tables of tracks have. A track's whole deposit is not among them.
enum StepColumn : std::uint8_t {
  step_deposit_column = z_column + 1,
  process_column,
  particle_id_column,
  step_id_column
};

struct Level {
  double energy_eV;
  State state;
};

// Of Geant4-DNA's Born models, then its Emfietzoglou model's shells and Miller and Green's levels.
constexpr auto geant4_shells = std::to_array<Level>({{10.79, State::ion_1b1},
                                                     {13.39, State::ion_3a1},
                                                     {16.05, State::ion_1b2},
                                                     {32.30, State::ion_2a1},
                                                     {10.00, State::ion_1b1},
                                                     {13.00, State::ion_3a1},
                                                     {17.00, State::ion_1b2},
                                                     {32.20, State::ion_2a1}});
constexpr auto geant4_levels = std::to_array<Level>({{8.22, State::exc_a1b1},
                                                     {10.00, State::exc_b1a1},
                                                     {11.24, State::exc_rydberg_ab},
                                                     {12.61, State::exc_rydberg_cd},
                                                     {13.77, State::exc_diffuse},
                                                     {8.17, State::exc_a1b1},
                                                     {10.13, State::exc_b1a1},
                                                     {11.31, State::exc_rydberg_ab},
                                                     {12.91, State::exc_rydberg_cd},
                                                     {14.50, State::exc_diffuse}});

/// Turns steps into states, and counts what it had to guess or leave.
class StepInterpreter {
 public:
  /// The flag's tens name the particle, and its units the process.
  std::optional<State> state_of(std::int64_t flag, double deposit_eV) {
    if (flag == 10) return State::electron;
    if (flag == 14) return State::attachment;
    const bool is_charged = flag > 10 && flag < 70;
    if (is_charged && flag % 10 == 2) return nearest(geant4_levels, deposit_eV);
    if ((is_charged && flag % 10 == 3) || flag == 73) return nearest(geant4_shells, deposit_eV);
    if (is_charged && flag % 10 == 4) return State::ion_3a1;  // an ion captures an electron
    const bool is_known = is_charged && (flag % 10 == 1 || flag % 10 == 5);
    if (!is_known) unresolved_eV_ += deposit_eV;
    return std::nullopt;
  }

  void report(const std::string& file, const Notes& notes) const {
    if (guessed_ > 0) {
      notes(fmt::format("{}: {} deposits match no level of Geant4-DNA, and take the nearest",
                        printable(file), guessed_));
    }
    if (unresolved_eV_ > 0) {
      notes(
          fmt::format("{}: {:g} eV is deposited by steps that Geant4-DNA does not resolve; it "
                      "makes no molecules, and so lowers the yields",
                      printable(file), unresolved_eV_));
    }
  }

 private:
  State nearest(std::span<const Level> levels, double deposit_eV) {
    const auto distance_eV = [&](const Level& level) {
      return std::abs(level.energy_eV - deposit_eV);
    };
    const Level best = std::ranges::min(levels, {}, distance_eV);
    if (distance_eV(best) < 0.005) return best.state;

    // A K shell deposits what its Auger electron leaves: 30 eV or more.
    if (is_ionisation(best.state) && deposit_eV > 29) return State::ion_1a1;
    ++guessed_;
    return best.state;
  }

  std::uint64_t guessed_ = 0;
  double unresolved_eV_ = 0;
};

bool declares(const DeclaredHeader& header, std::string_view name) {
  return std::ranges::any_of(header.headings, [&](const std::string& heading) {
    return equal_ignoring_case(heading, name);
  });
}

/// As ROOT or pandas would export the ntuple.
std::optional<DeclaredHeader> plain_ntuple_header(std::string_view line) {
  CellSplitter splitter;
  for (const char separator : {',', ';', '\t', ' '}) {
    if (!splitter.split(line, separator)) continue;
    DeclaredHeader header{separator, {splitter.cells().begin(), splitter.cells().end()}};
    if (declares(header, "flagParticle")) return header;
  }
  return std::nullopt;
}

}  // namespace

std::optional<DeclaredHeader> find_ntuple_header(const std::filesystem::path& path) {
  LineReader lines(path);
  CellSplitter splitter;
  DeclaredHeader header;
  while (const auto line = lines.next()) {
    if (trimmed(*line).empty()) continue;
    if (!trimmed(*line).starts_with('#') || lines.line() > max_ntuple_header_lines) {
      if (header.headings.empty()) return plain_ntuple_header(*line);
      // The declared separator is not trusted: a spreadsheet changes the rows, and leaves that
      // line.
      for (const char separator : {',', ';', '\t', ' '}) {
        if (splitter.split(*line, separator) && splitter.cells().size() == header.headings.size()) {
          header.separator = separator;
        }
      }
      break;
    }
    // A spreadsheet pads these lines with its separator.
    if (!splitter.split(line->substr(0, line->find_first_of(",;")), ' ')) continue;
    const auto& words = splitter.cells();
    if (words.size() == 3 && words[0] == "#column") header.headings.emplace_back(words[2]);
  }
  return header.headings.empty() ? std::nullopt : std::optional(header);
}

void read_dnaphysics_steps(const std::filesystem::path& path, const DeclaredHeader& header,
                           const Notes& notes, EventRows& rows) {
  if (!declares(header, "flagProcess")) {
    throw InputError({path.string()},
                     declares(header, "dirx")
                         ? "this is dnaphysics' track ntuple, which holds no energy deposits"
                         : "this Geant4 ntuple is not from the dnaphysics example",
                     "Name the step ntuple, such as dna_nt_step.csv.");
  }
  TableReader table(path,
                    {{"eventID"},
                     {"x"},
                     {"y"},
                     {"z"},
                     {"totalEnergyDeposit"},
                     {"flagProcess"},
                     {"trackID", {}, false},
                     {"stepID", {}, false}},
                    notes, header);
  const bool has_ids = table.has(particle_id_column) && table.has(step_id_column);
  std::unordered_set<std::int64_t> begun;
  StepInterpreter steps;
  while (table.next_row()) {
    const std::int64_t label = table.integer(track_column);
    if (has_ids && table.integer(particle_id_column) == 1 && table.integer(step_id_column) == 1 &&
        !begun.insert(label).second) {
      table.reject(track_column, "begins a second time, as if two runs were joined",
                   "Keep each run in a file of its own, and list them all in source.events.");
    }
    const double deposit_eV = read_deposit_eV(table, step_deposit_column);
    std::optional<double>& total_eV = rows.store.deposit_eV(rows.store.include(label));
    total_eV = total_eV.value_or(0) + deposit_eV;
    if (*total_eV > max_deposit_eV) {
      table.reject(step_deposit_column, "takes its track past 1000 GeV", "Give energies in eV.");
    }
    if (const auto state = steps.state_of(table.integer(process_column), deposit_eV)) {
      rows.store.append(label,
                        {read_position_nm(table), deposit_eV, table.line(), no_parent, *state});
    }
  }
  rows.finish({"Geant4 dnaphysics ntuple", "geant4-dna", {path}});
  steps.report(path.string(), notes);
  notes(
      "a dnaphysics ntuple names no levels and no parents: each level is told from its deposit. "
      "A track's deposit is that of all its steps, vibrational losses included");
}

}  // namespace spur
