#include "tests/support/models.hpp"
#include "tests/support/runs.hpp"
#include "tests/support/statistics.hpp"

namespace spur::test {
namespace {

/// The error after one edit of the Geant4-DNA model.
std::string model_error(std::string_view from, std::string_view to) {
  return input_error_of(
      [&] { prechemistry_from(replaced(prechemistry_text("geant4-dna"), from, to)); });
}

TEST(PrechemistryModel, ProbabilitiesMayNotExceedOne) {
  const std::string text = prechemistry_text("geant4-dna");
  const auto line = 1 + std::ranges::count(text.substr(0, text.find("\nb1a1 =") + 1), '\n');
  EXPECT_TRUE(mentions(model_error("OH_H = 0.2535", "OH_H = 0.5"),
                       {"model.toml:" + std::to_string(line), "decay.b1a1", "1.0715", "Lower"}));
  EXPECT_TRUE(mentions(model_error("OH_H = 0.65", "OH_H = -0.1"), {"decay.a1b1.OH_H", "-0.1"}));
  EXPECT_TRUE(mentions(model_error("OH_H = 0.65", "OH_H = nan"), {"decay.a1b1.OH_H", "nan"}));
}

TEST(PrechemistryModel, ChargeAndAtomsMustBalance) {
  EXPECT_TRUE(mentions(model_error("{ species = \"O\" }", "{ species = \"OH\" }"),
                       {"channel.O_2H", "atoms", "+1 H"}));
  EXPECT_TRUE(mentions(model_error("{ species = \"OH-\" }", "{ species = \"OH\" }"),
                       {"decay.attached", "charge"}));
  EXPECT_TRUE(mentions(model_error("proton_transfer = 1", "proton_transfer = 0.9"),
                       {"decay.ionised", "charge would be lost"}));
}

TEST(PrechemistryModel, ErrorsNameTheKeyAndARemedy) {
  EXPECT_TRUE(mentions(model_error("\"2.4 nm\"", "2.4"), {"vectors.split", "no unit"}));
  EXPECT_TRUE(mentions(model_error("\"2.4 nm\"", "\"2.4 eV\""), {"'2.4 eV' has the wrong unit"}));
  EXPECT_TRUE(mentions(model_error("OH_H = 0.65", "OH_h = 0.65"), {"Did you mean 'OH_H'"}));
  EXPECT_TRUE(mentions(model_error("split = \"17/18\"", "spilt = 1"), {"Did you mean 'split'"}));
  EXPECT_TRUE(mentions(model_error("\"17/18\"", "\"17/0\""), {"not a weight"}));
  EXPECT_TRUE(mentions(model_error("[0, 7.4]", "[7.4, 0]"), {"ritchie.energy_eV[1]", "rising"}));
  EXPECT_TRUE(mentions(model_error("[0, 13.32]", "[0]"), {"1 values for 2 energies"}));
  EXPECT_TRUE(mentions(model_error("-2.34069784e-01", "-5"), {"polynomial gives"}));
  EXPECT_TRUE(mentions(model_error("\nrecombined =", "\n# "), {"'recombined' is missing"}));
  EXPECT_TRUE(mentions(
      input_error_of([] { prechemistry_from(prechemistry_text("geant4-dna"), "terrisol"); }),
      {"Did you mean 'terrissol'"}));
}

TEST(PrechemistryModel, AUserAddsAChannelASpeciesAndATable) {
  const ScratchFolder folder;
  const std::string text =
      replaced(prechemistry_text("gmicromc"), "a1b1 = { OH_H = 0.65 }", "a1b1 = { mine = 0.25 }") +
      R"(
[channel.mine]
products = [{ species = "H2O+" }, { species = "e_aq" }, { species = "H2" }, { species = "H2O2" }]
[thermalisation.mine]
shape = "gaussian"
length_is = "rms"
energy_eV = [0, 8]
length_nm = [1, 1]
)";
  const fs::path events =
      folder.write("events.csv", "track,x_nm,y_nm,z_nm,state,energy_eV\n0,0,0,0,exc_a1b1,100\n");
  const Summary summary =
      simulate(job_for(events, {"prechemistry.model=" + folder.write("mine.toml", text).string(),
                                "prechemistry.thermalisation=mine", "source.repeat=10000"}));
  EXPECT_TRUE(has_probability(std::round(1e4 * yield_of(summary, "H2O+")), 1e4, 0.25));
  EXPECT_EQ(yield_of(summary, "H2O2"), yield_of(summary, "H2O+"));
  EXPECT_EQ(summary.thermalisation, "mine");
}

TEST(Formula, GivesAtomsAndCharge) {
  EXPECT_EQ(parse_formula("H3O+").value().atoms, (std::map<std::string, int>{{"H", 3}, {"O", 1}}));
  EXPECT_EQ(parse_formula("O2-").value().charge, -1);
  EXPECT_EQ(parse_formula("NO3(2-)").value().charge, -2);
  for (const char* name : {"", "oh", "H0", "OH--", "+", "H2 O"}) EXPECT_FALSE(parse_formula(name));
}

}  // namespace
}  // namespace spur::test
