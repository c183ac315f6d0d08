// Yields at 1 ps against Geant4-DNA's own replays of the same tracks.
#include <fmt/format.h>

#include <cmath>

#include "tests/support/reference_tracks.hpp"

namespace spur::test {
namespace {

void expect_yields_at_1ps(const Summary& summary, const std::vector<CsvRow>& reference) {
  const Words compared{"e_aq", "OH", "H", "H3O+", "H2", "OH-", "O"};
  int count = 0;
  for (const CsvRow& row : reference) {
    const std::string& species = row.at("species");
    if (row.at("time_ps") != "1" || std::ranges::count(compared, species) == 0) continue;
    const double expected = std::stod(row.at("g"));
    const double allowed = std::max(0.02 * expected, 4 * std::stod(row.at("g_stderr")));
    const double found = yield_of(summary, species);
    fmt::print("{:<5} {:.4f} against {:.4f}: {:+.2f}%, {:.2f} of the allowance\n", species, found,
               expected, 100 * (found / expected - 1), std::abs(found - expected) / allowed);
    EXPECT_NEAR(found, expected, allowed) << species;
    ++count;
  }
  EXPECT_GE(count, 4);
}

class Geant4Prechemistry : public testing::TestWithParam<const char*> {};

TEST_P(Geant4Prechemistry, AgreesAtOnePicosecond) {
  SKIP_WITHOUT_REFERENCE_DATA();
  const std::string name = GetParam();
  expect_yields_at_1ps(simulate(reference_job(name, {"source.repeat=200"})),
                       read_csv(geant4_file(name + ".g_replay.csv")));
}

TEST_P(Geant4Prechemistry, GpuEqualsCpu) {
  SKIP_WITHOUT_REFERENCE_DATA();
  SKIP_WITHOUT_GPU();
  for (const std::string model : {"geant4-dna", "gmicromc"}) {
    const Job job = reference_job(GetParam(), {"source.repeat=200", "prechemistry.model=" + model});
    EXPECT_EQ(to_json_text(simulate(job, on_gpu())), to_json_text(simulate(job, on_cpu())));
  }
}

INSTANTIATE_TEST_SUITE_P(Tracks, Geant4Prechemistry, testing::ValuesIn(reference_track_names),
                         [](const auto& test) { return test.param; });

TEST(Geant4Thermalisation, TheOtherModelsAgreeToo) {
  SKIP_WITHOUT_REFERENCE_DATA();
  const std::map<std::string, std::string> variants{
      {"ritchie", "Ritchie1994"}, {"terrissol", "Terrisol1990"}, {"kreipl", "Kreipl2009"}};
  for (const auto& variant : variants) {
    std::vector<CsvRow> rows = read_csv(geant4_file("variants.csv"));
    std::erase_if(rows, [&](const CsvRow& row) {
      return row.at("variant") != variant.second || row.at("source") != "electron_1keV";
    });
    SCOPED_TRACE(variant.first);
    expect_yields_at_1ps(
        simulate(reference_job("electron_1keV", {"source.repeat=200",
                                                 "prechemistry.thermalisation=" + variant.first})),
        rows);
  }
}

}  // namespace
}  // namespace spur::test
