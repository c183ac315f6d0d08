// Writes Geant4-DNA's tracks as Spur's event CSV. To use it in your own application, call
// `add_step` from your stepping action, and `write_track` or `clear` at the end of each event.
#pragma once

#include <G4Step.hh>
#include <G4SystemOfUnits.hh>
#include <G4VProcess.hh>
#include <G4VUserTrackInformation.hh>
#include <algorithm>
#include <array>
#include <fstream>
#include <iomanip>
#include <string>
#include <vector>

class EventRecorder {
 public:
  explicit EventRecorder(const std::string& path) : file_(path) {
    file_.exceptions(std::ios::failbit | std::ios::badbit);
    file_ << std::setprecision(12)
          << "track,x_nm,y_nm,z_nm,state,energy_eV,parent,track_deposited_eV,physics\n";
  }

  void add_step(const G4Step& step) {
    const double deposit_eV = step.GetTotalEnergyDeposit() / eV;
    deposited_eV_ += deposit_eV;
    const G4VProcess* process = step.GetPostStepPoint()->GetProcessDefinedStep();
    const char* state =
        process == nullptr ? nullptr : state_of(process->GetProcessName(), deposit_eV);
    if (state == nullptr) return;

    const auto* origin = dynamic_cast<const FreedBy*>(step.GetTrack()->GetUserInformation());
    const bool is_electron = state == std::string("electron");
    const auto row = static_cast<int>(rows_.size());
    rows_.push_back({step.GetPostStepPoint()->GetPosition() / nm, state, deposit_eV,
                     is_electron && origin != nullptr ? origin->row : -1});
    if (state[0] != 'i') return;
    for (const G4Track* secondary : *step.GetSecondaryInCurrentStep()) {
      secondary->SetUserInformation(new FreedBy(row));  // the track owns it
    }
  }

  void write_track() {
    if (rows_.empty()) file_ << track_ << ",,,,none,,," << deposited_eV_ << ",geant4-dna\n";
    for (const Row& row : rows_) {
      file_ << track_ << ',' << row.position_nm.x() << ',' << row.position_nm.y() << ','
            << row.position_nm.z() << ',' << row.state << ',' << row.energy_eV << ',' << row.parent
            << ',' << deposited_eV_ << ",geant4-dna\n";
    }
    file_.flush();
    ++track_;
    clear();
  }

  void clear() {
    rows_.clear();
    deposited_eV_ = 0;
  }

 private:
  struct Row {
    G4ThreeVector position_nm;
    const char* state;
    double energy_eV;
    int parent;
  };

  struct FreedBy : G4VUserTrackInformation {
    explicit FreedBy(int ionisation_row) : row(ionisation_row) {}
    int row;
  };

  using Levels = std::array<std::pair<double, const char*>, 5>;

  static const char* nearest(const Levels& levels, double deposit_eV) {
    return std::min_element(levels.begin(), levels.end(),
                            [&](const auto& a, const auto& b) {
                              return std::abs(a.first - deposit_eV) <
                                     std::abs(b.first - deposit_eV);
                            })
        ->second;
  }

  /// A step does not tell its level, but its deposit does. These are option 2's, for electrons.
  static const char* state_of(const std::string& process, double deposit_eV) {
    constexpr Levels shells{{{10.79, "ion_1b1"},
                             {13.39, "ion_3a1"},
                             {16.05, "ion_1b2"},
                             {32.3, "ion_2a1"},
                             {539, "ion_1a1"}}};
    constexpr Levels levels{{{8.22, "exc_a1b1"},
                             {10, "exc_b1a1"},
                             {11.24, "exc_rydberg_ab"},
                             {12.61, "exc_rydberg_cd"},
                             {13.77, "exc_diffuse"}}};
    const auto is = [&](const char* name) { return process.find(name) != std::string::npos; };
    if (is("G4DNAIonisation")) {
      const bool left_by_auger = deposit_eV > 29 && std::abs(deposit_eV - 32.3) > 0.005;
      return left_by_auger ? "ion_1a1" : nearest(shells, deposit_eV);
    }
    if (is("G4DNAExcitation")) return nearest(levels, deposit_eV);
    if (is("G4DNAChargeDecrease")) return "ion_3a1";
    if (is("G4DNAAttachment")) return "attachment";
    return is("G4DNAElectronSolvation") ? "electron" : nullptr;
  }

  std::ofstream file_;
  std::vector<Row> rows_;
  double deposited_eV_ = 0;
  long track_ = 0;
};
