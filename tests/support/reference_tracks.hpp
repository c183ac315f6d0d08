// The five track files that Geant4-DNA made.
#pragma once

#include <array>
#include <string>

#include "tests/support/runs.hpp"

namespace spur::test {

constexpr std::array reference_track_names{"electron_1keV", "electron_10keV",
                                           "electron_1MeV_segment", "proton_10MeV_segment",
                                           "alpha_5MeV_segment"};

inline fs::path geant4_file(const std::string& name) {
  return reference_file("geant4-dna/" + name);
}

inline Job reference_job(const std::string& name, Words settings) {
  settings.push_back("source.deposited=" + geant4_file(name + ".deposited.csv").string());
  return job_for(geant4_file(name + ".csv"), settings);
}

}  // namespace spur::test
