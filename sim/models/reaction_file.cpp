#include "sim/models/reaction_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "kernels/chemistry/pair.hpp"
#include "sim/models/equation.hpp"

namespace spur {
namespace {

using chemistry::effective_distance_nm;
using chemistry::PairRule;

constexpr double nm3_per_ps_in_molar_rate = 1e24 / 6.02214076e23 / 1e12;  // of 1 /M/s
constexpr double nm2_per_ps_in_si = 1e6;
constexpr std::size_t max_reactions = 5000;

struct Medium {
  double onsager_radius_nm, escape_distance_nm;
  double identical_factor;  // from the file's k to the rate at which A is lost
  bool uses_spin;
};

SpeciesEntry read_species(const Setting& table) {
  table.allow_only({"formula", "diffusion", "radius"});
  const bool is_one_word =
      !table.name.empty() && table.name.find_first_of(" \t\n>") == std::string::npos &&
      std::string_view("0123456789+").find(table.name.front()) == std::string_view::npos;
  if (!is_one_word || table.name == "H2O") {
    table.reject("this name cannot stand in an equation",
                 "Use one word that starts with a letter; water is implicit.");
  }
  const Setting* formula = table.find("formula");
  const std::optional<Composition> composition =
      parse_formula(formula != nullptr ? formula->text() : table.name);
  if (!composition) {
    (formula != nullptr ? *formula : table)
        .reject("this is not a chemical formula",
                "Give formula = \"C2H5O\", or with a charge \"SO4(2-)\".");
  }
  SpeciesEntry species{table, *composition, {}, {}};
  if (const Setting* diffusion = table.find("diffusion")) {
    species.diffusion_nm2_per_ps =
        nm2_per_ps_in_si * diffusion->quantity(Dimension::diffusion, 0, 1e-5);
  }
  if (const Setting* radius = table.find("radius"))
    species.radius_nm = radius->quantity(Dimension::length, 1e-3, 100);
  return species;
}

/// Inverts `effective_distance_nm`, which rises with the distance.
float true_distance_nm(float effective_nm, float onsager_radius_nm) {
  if (onsager_radius_nm == 0) return effective_nm;
  float low_nm = 0;
  float high_nm = effective_nm + std::abs(onsager_radius_nm);
  for (int step = 0; step < 40; ++step) {
    const float middle_nm = (low_nm + high_nm) / 2;
    (effective_distance_nm(middle_nm, onsager_radius_nm) < effective_nm ? low_nm : high_nm) =
        middle_nm;
  }
  return high_nm;
}

/// Every encounter reacts, so the rate gives the radius.
void set_diffusion_control(const Setting& origin, double rate_nm3_per_ps, double spin_factor,
                           PairRule& rule) {
  rule.effective_radius_nm = static_cast<float>(rate_nm3_per_ps / spin_factor /
                                                (4 * std::numbers::pi * rule.diffusion_nm2_per_ps));
  if (rule.effective_radius_nm <= -rule.onsager_radius_nm || rule.effective_radius_nm > 1000) {
    origin.reject(
        fmt::format("no encounter radius gives {} for these species", origin.at("k").shown()),
        "If it is slower than diffusion, write control = \"partial\"; else check k's unit.");
  }
  rule.radius_nm = true_distance_nm(rule.effective_radius_nm, rule.onsager_radius_nm);
  rule.probability = rule.contact_probability = static_cast<float>(spin_factor);
}

/// The radii are the molecules', so the rate gives the share f of encounters that react in the end.
void set_partial_control(const Setting& origin, double rate_nm3_per_ps, double radius_nm,
                         const Medium& medium, PairRule& rule) {
  rule.radius_nm = static_cast<float>(radius_nm);
  rule.effective_radius_nm = effective_distance_nm(rule.radius_nm, rule.onsager_radius_nm);
  const double f = rate_nm3_per_ps /
                   (4 * std::numbers::pi * rule.diffusion_nm2_per_ps * rule.effective_radius_nm);
  if (f >= 1) {
    origin.reject(fmt::format("{} is {:.3g} times the diffusion limit of these species",
                              origin.at("k").shown(), f),
                  "Lower k, check the radii and diffusion, or write control = \"diffusion\".");
  }
  rule.probability = static_cast<float>(f);
  rule.mean_detour_nm = static_cast<float>(rule.effective_radius_nm * (1 - f));
  rule.escape_radius_nm = static_cast<float>(radius_nm + medium.escape_distance_nm);
  // With the return from the escape radius, which has probability f q, this adds up to f.
  const double q = rule.effective_radius_nm /
                   effective_distance_nm(rule.escape_radius_nm, rule.onsager_radius_nm);
  rule.contact_probability = static_cast<float>(f * (1 - q) / (1 - f * q));
}

PairRule read_encounter(const ReactionEntry& reaction, const ReactionFile& file,
                        const Medium& medium) {
  const Setting& origin = reaction.origin;
  const bool is_partial = origin.at("control").choice({"diffusion", "partial"}) == 1;
  const Setting* spin = origin.find("spin");
  if (spin != nullptr && spin->boolean() && is_partial) {
    spin->reject("it applies only with control = \"diffusion\"", "Remove it.");
  }
  const SpeciesEntry& a = *file.find(reaction.reactants[0]);
  const SpeciesEntry& b = *file.find(reaction.reactants[1]);
  for (const SpeciesEntry* species : {&a, &b}) {
    if (!species->diffusion_nm2_per_ps || (is_partial && !species->radius_nm)) {
      origin.reject(fmt::format("{} has no {}", quote(species->origin.name),
                                species->diffusion_nm2_per_ps ? "radius" : "diffusion"),
                    "Add it under [species]; or, if that is only a solute, leave out control.");
    }
  }
  PairRule rule;
  rule.diffusion_nm2_per_ps =
      static_cast<float>(a.diffusion_nm2_per_ps.value() + b.diffusion_nm2_per_ps.value());
  if (rule.diffusion_nm2_per_ps == 0)
    origin.reject("neither reactant moves", "Give one of them a diffusion above 0.");
  rule.onsager_radius_nm =
      static_cast<float>(a.composition.charge * b.composition.charge * medium.onsager_radius_nm);

  const double rate_nm3_per_ps = reaction.rate * nm3_per_ps_in_molar_rate;
  if (is_partial) {
    set_partial_control(origin, rate_nm3_per_ps, a.radius_nm.value() + b.radius_nm.value(), medium,
                        rule);
  } else {
    set_diffusion_control(origin, rate_nm3_per_ps,
                          spin != nullptr && spin->boolean() && medium.uses_spin ? 0.25 : 1, rule);
  }
  // r' is never below r - rc / 2.
  rule.core_nm = std::max(rule.radius_nm, rule.effective_radius_nm + rule.onsager_radius_nm / 2);
  return rule;
}

ReactionEntry read_reaction(const Setting& table, const ReactionFile& file, const Medium& medium) {
  ReactionEntry reaction = read_equation(table, file);
  if (reaction.reactants.size() == 1) {
    table.allow_only({"k"});
    reaction.rate = table.at("k").quantity(Dimension::first_order_rate, 0, 1e15);
    return reaction;
  }
  table.allow_only({"k", "control", "spin"});
  reaction.rate = table.at("k").quantity(Dimension::second_order_rate, 0, 1e15);
  if (reaction.reactants[0] == reaction.reactants[1]) reaction.rate *= medium.identical_factor;
  const bool has_control = table.find("control") != nullptr;
  if (!has_control && table.find("spin") != nullptr)
    table.at("spin").reject("it needs control", "Add control = \"diffusion\".");
  if (has_control && reaction.rate > 0) reaction.encounter = read_encounter(reaction, file, medium);
  return reaction;
}

void refuse_twins(const ReactionEntry& reaction, const ReactionFile& file) {
  const auto same = [](const auto& a, const auto& b) { return std::ranges::is_permutation(a, b); };
  for (const ReactionEntry& earlier : file.reactions) {
    if (!same(earlier.reactants, reaction.reactants)) continue;
    if (same(earlier.products, reaction.products) || (earlier.encounter && reaction.encounter)) {
      reaction.origin.reject(
          fmt::format("line {} has a reaction of the same reactants", earlier.origin.where.line),
          "Keep one: a pair of molecules can react in one way only.");
    }
  }
}

}  // namespace

const SpeciesEntry* ReactionFile::find(std::string_view name) const {
  const auto found =
      std::ranges::find_if(species, [&](const SpeciesEntry& s) { return s.origin.name == name; });
  return found == species.end() ? nullptr : &*found;
}

std::vector<std::string> ReactionFile::species_names() const {
  std::vector<std::string> names(species.size());
  std::ranges::transform(species, names.begin(),
                         [](const SpeciesEntry& s) { return s.origin.name; });
  return names;
}

ReactionFile read_reaction_file(std::string_view text, const std::string& name, bool uses_spin) {
  const Setting root = parse_toml(text, name);
  root.allow_only(
      {"identical_reactants", "onsager_radius", "escape_distance", "pKw", "species", "reactions"});
  const std::vector<std::string_view> conventions{"d[A]/dt = -k[A]^2", "d[A]/dt = -2k[A]^2"};
  if (root.find("identical_reactants") == nullptr) {
    root.reject(
        "the key 'identical_reactants' is missing",
        fmt::format(R"(Say what k means in A + A: "{}" or "{}".)", conventions[1], conventions[0]));
  }
  const Medium medium{root.at("onsager_radius").quantity(Dimension::length, 0, 100),
                      root.at("escape_distance").quantity(Dimension::length, 0.01, 100),
                      1 + static_cast<double>(root.at("identical_reactants").choice(conventions)),
                      uses_spin};

  ReactionFile file{std::string(text), root.at("pKw").number(0, 30), {}, {}};
  for (const Setting* list : {&root.at("species"), &root.at("reactions")}) {
    if (list->table().size() > max_reactions) {
      list->reject(fmt::format("there are over {} entries", max_reactions),
                   "Leave out those that play no part.");
    }
  }
  for (const Setting& table : root.at("species").table())
    file.species.push_back(read_species(table));
  for (const Setting& table : root.at("reactions").table()) {
    const ReactionEntry reaction = read_reaction(table, file, medium);
    refuse_twins(reaction, file);
    file.reactions.push_back(reaction);
  }
  return file;
}

}  // namespace spur
