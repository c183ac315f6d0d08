#include <regex>

#include "tests/support/runs.hpp"

namespace spur::test {
namespace {

constexpr std::string_view clean_events =
    "track,x_nm,y_nm,z_nm,state,energy_eV,parent\n"
    "0,0.1,-0.2,3.3,ion_1b1,10.79,-1\n"
    "0,0.4,0.5,3.6,electron,0.5,0\n"
    "0,1.7,0.8,4.9,exc_b1a1,10,-1\n"
    "1,0.3,0,0,ion_2a1,32.3,-1\n"
    "1,0.7,0,0.2,electron,1.25,0\n";

std::string clean() { return std::string(clean_events); }

std::string everywhere(const std::string& text, const char* pattern, const char* replacement) {
  return std::regex_replace(text, std::regex(pattern), replacement);
}

std::string as_utf16(const std::string& text, bool big_endian) {
  std::string bytes = big_endian ? "\xfe\xff" : "\xff\xfe";
  for (const char c : text) bytes += big_endian ? std::string{'\0', c} : std::string{c, '\0'};
  return bytes;
}

/// The digest and the deposit.
std::pair<std::string, double> outcome_of(const std::string& csv) {
  const ScratchFolder folder;
  const Summary summary = simulate(
      job_for(folder.write("e.csv", csv), {"source.repeat=50", "prechemistry.model=gmicromc"}));
  return {summary.digest, summary.deposited_eV};
}

std::string csv_error(const std::string& csv) {
  return input_error_of([&] { outcome_of(csv); });
}

TEST(EventCsv, EveryOrdinaryFormGivesTheSameResult) {
  const std::map<std::string, std::string> forms{
      {"decimal commas", everywhere(everywhere(clean(), ",", ";"), "\\.", ",")},
      {"tabs", everywhere(clean(), ",", "\t")},
      {"spaces", everywhere(clean(), ",", "   ")},
      {"padded", everywhere(clean(), ",", " , ")},
      {"quotes", everywhere(clean(), "([^,\n]+)", "\"$1\"")},
      {"CRLF with a mark", "\xef\xbb\xbf" + everywhere(clean(), "\n", "\r\n")},
      {"CR", everywhere(clean(), "\n", "\r")},
      {"UTF-16 LE", as_utf16(clean(), false)},
      {"UTF-16 BE", as_utf16(clean(), true)},
      {"letter case",
       replaced(replaced(clean(), "x_nm,y_nm", "X (nm),Y [NM]"), "ion_1b1", "ION_1B1")},
      {"title", "My tracks, x and y\n\n# made today\n" + clean()},
      {"numpy header", "# " + clean()},
      {"empty rows", replaced(clean(), "1,0.3", "\n,,,,,,\n1,0.3")},
      {"no last line end", clean().substr(0, clean_events.size() - 1)},
      {"added column", everywhere(clean(), "\n", ",\"a, \"\"b\"\"\"\n")},
      {"moved column", everywhere(clean(), "([^,\n]+),([^\n]+)", "$2,$1")},
      {"no parents", everywhere(clean(), ",[^,\n]+\n", "\n")},
      {"other numbers", everywhere(everywhere(clean(), "\n0,", "\n70.0,"), "\n1,", "\n-3,")},
      {"other units, interleaved",
       "track,x_um,y_nm,z_nm,state,energy_keV,parent\n"
       "0,0.0001,-0.2,3.3,ion_1b1,0.01079,\n"
       "1,3e-4,0,0,ion_2a1,0.0323,\n"
       "0,0.0004,0.5,3.6,electron,0.0005,0\n"
       "1,0.0007,0,0.2,electron,0.00125,0\n"
       "0,0.0017,0.8,4.9,exc_b1a1,0.01,\n"}};
  const auto expected = outcome_of(clean());
  EXPECT_DOUBLE_EQ(expected.second, 50 * 54.84);
  for (const auto& [name, csv] : forms) {
    SCOPED_TRACE(name);
    ASSERT_EQ(csv_error(csv), "no error");
    EXPECT_EQ(outcome_of(csv), expected);
  }
  EXPECT_NE(outcome_of(replaced(clean(), "3.3", "3.3001")).first, expected.first);
}

TEST(EventCsv, BadValuesAreNamedWithTheirLine) {
  const auto error = [](const char* from, const char* to) {
    return csv_error(replaced(clean(), from, to));
  };
  EXPECT_TRUE(mentions(error("0.4,", "nan,"), {"e.csv:3", "x_nm", "'nan'", "finite"}));
  EXPECT_TRUE(mentions(error("0.8,", ","), {"e.csv:4", "y_nm", "''"}));
  EXPECT_TRUE(mentions(error("0.8,", "1e13,"), {"e.csv:4", "kilometre"}));
  EXPECT_TRUE(mentions(error("exc_b1a1", "exc_b1a"), {":4", "state", "Did you mean 'exc_b1a1'"}));
  EXPECT_TRUE(mentions(error("32.3", "-32.3"), {":5", "energy_eV", "negative"}));
  EXPECT_TRUE(mentions(error("1.25", "125"), {":6", "125 eV", "sub-excitation"}));
  EXPECT_TRUE(mentions(error("0.5,0\n", "0.5,2\n"), {":3", "parent", "line 4", "exc_b1a1"}));
  EXPECT_TRUE(mentions(error("1.25,0", "1.25,3"), {":6", "parent", "only 2 rows"}));
  EXPECT_TRUE(mentions(error("1.25,0", "1.25,-2"), {":6", "parent", "'-2'"}));
  EXPECT_TRUE(mentions(error("10,-1", "10,0"), {":4", "parent", "molecule"}));
  EXPECT_TRUE(mentions(error("1,0.3", "1.5,0.3"), {":5", "track", "whole number"}));
}

TEST(EventCsv, BadShapesAreNamed) {
  EXPECT_TRUE(mentions(csv_error(""), {"e.csv", "empty"}));
  EXPECT_TRUE(mentions(csv_error(clean().substr(0, 44)), {"no rows"}));
  EXPECT_TRUE(mentions(csv_error(clean().substr(44)), {"no header", "track,x_nm"}));
  EXPECT_TRUE(mentions(csv_error(clean().substr(0, 90)), {":3", "truncated"}));
  EXPECT_TRUE(mentions(csv_error(replaced(clean(), "z_nm", "depth")), {":1", "z_nm is missing"}));
  EXPECT_TRUE(mentions(csv_error(replaced(clean(), "z_nm", "z")), {":1", "'z' has no unit"}));
  EXPECT_TRUE(mentions(csv_error(replaced(clean(), "parent", "x_um")), {"both give x"}));
  EXPECT_TRUE(mentions(csv_error(replaced(clean(), "1,0.3", "\"1,0.3")), {":5", "quote"}));
  EXPECT_TRUE(mentions(csv_error(std::string(2 << 20, 'x')), {"1 MiB"}));
}

TEST(EventCsv, WhatIsAmbiguousIsRefused) {
  EXPECT_TRUE(mentions(csv_error(replaced(clean(), "energy_eV", "ENERGY_MEV")), {"unclear"}));
  EXPECT_TRUE(mentions(csv_error(everywhere(clean(), "\\.", ",")), {":2", "semicolons"}));
  EXPECT_TRUE(mentions(csv_error(replaced(clean(), "4.9", "\"4,900\"")), {":4", "decimal mark"}));
  EXPECT_TRUE(mentions(csv_error(clean() + clean()), {":8", "joined"}));
}

TEST(EventCsv, TracksInterleavedAcrossManyWritesStayInOrder) {
  TrackStore<int> store;
  for (int i = 0; i < 200'000; ++i) store.append(10 - i % 3, i);
  store.finish();
  ASSERT_EQ(store.track_count(), 3);
  EXPECT_EQ(store.label(1), 9);
  std::vector<int> expected;
  for (int i = 1; i < 200'000; i += 3) expected.push_back(i);
  EXPECT_EQ(store.read(1), expected);
}

TEST(Deposits, ReplaceTheSumsAndMustCoverEveryTrack) {
  const ScratchFolder folder;
  const auto job_with = [&](const std::string& rows) {
    return job_for(
        folder.write("e.csv", clean()),
        {"source.deposited=" + folder.write("d.csv", "track,deposited_keV\n" + rows).string()});
  };
  const auto error = [&](const std::string& rows) {
    return input_error_of([&] { job_with(rows); });
  };
  EXPECT_EQ(simulate(job_with("1,2\n7,9\n0,1\n")).deposited_eV, 3000);
  EXPECT_TRUE(mentions(error("0,1\n"), {"d.csv", "track 1 has no row"}));
  EXPECT_TRUE(mentions(error("0,1\n0,1\n"), {"d.csv:3", "twice"}));
  EXPECT_TRUE(mentions(error("0,\"10,000\"\n1,5\n"), {"d.csv:2", "decimals or thousands"}));
  EXPECT_TRUE(mentions(error("0,0\n1,0\n"), {"no energy"}));
}

}  // namespace
}  // namespace spur::test
