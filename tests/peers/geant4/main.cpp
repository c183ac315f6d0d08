// Geant4-DNA on the standard track, to 1 us, on one core.
// Usage: geant4_peer TRACKS EVENTS.csv. The last line of its output is JSON.
// One more track than TRACKS is run and written: the first is the warm-up, and is not timed.
#include <G4Box.hh>
#include <G4DNAChemistryManager.hh>
#include <G4Electron.hh>
#include <G4EmDNAChemistry_option3.hh>
#include <G4EmDNAPhysics_option2.hh>
#include <G4EmParameters.hh>
#include <G4Event.hh>
#include <G4LogicalVolume.hh>
#include <G4NistManager.hh>
#include <G4PVPlacement.hh>
#include <G4ParticleGun.hh>
#include <G4RunManager.hh>
#include <G4Scheduler.hh>
#include <G4StackManager.hh>
#include <G4UserEventAction.hh>
#include <G4UserStackingAction.hh>
#include <G4UserSteppingAction.hh>
#include <G4VModularPhysicsList.hh>
#include <G4VUserDetectorConstruction.hh>
#include <G4VUserPrimaryGeneratorAction.hh>
#include <chrono>
#include <iostream>

#include "event_recorder.hpp"

namespace {

constexpr double primary_energy = 999.999 * keV;  // Geant4-DNA ends at 1 MeV
constexpr double stop_after_loss = 10 * keV;
constexpr double discard_above_loss = 10.1 * keV;

using Clock = std::chrono::steady_clock;

/// The first track that is kept warms up, and is not timed. Nor are the discarded ones.
struct Progress {
  EventRecorder recorder;
  int wanted = 0, kept = 0;
  bool is_discarded = false;
  Clock::time_point start = {};
  double timed_s = 0;
};

class Water : public G4VUserDetectorConstruction {
  G4VPhysicalVolume* Construct() override {
    auto* volume =
        new G4LogicalVolume(new G4Box("water", 500 * m, 500 * m, 500 * m),
                            G4NistManager::Instance()->FindOrBuildMaterial("G4_WATER"), "water");
    return new G4PVPlacement(nullptr, {}, volume, "water", nullptr, false, 0);
  }
};

class Physics : public G4VModularPhysicsList {
 public:
  Physics() {
    RegisterPhysics(new G4EmDNAPhysics_option2(0));
    RegisterPhysics(new G4EmDNAChemistry_option3);
    G4EmParameters::Instance()->SetTimeStepModel(G4ChemTimeStepModel::IRT);
    G4EmParameters::Instance()->SetDNAeSolvationSubType(fMeesungnoen2002eSolvation);
  }
};

class Gun : public G4VUserPrimaryGeneratorAction {
  void GeneratePrimaries(G4Event* event) override {
    gun_.SetParticleDefinition(G4Electron::Definition());
    gun_.SetParticleEnergy(primary_energy);
    gun_.SetParticleMomentumDirection({0, 0, 1});
    gun_.GeneratePrimaryVertex(event);
  }

  G4ParticleGun gun_{1};
};

class Steps : public G4UserSteppingAction {
 public:
  explicit Steps(Progress& progress) : progress_(progress) {}

  void UserSteppingAction(const G4Step* step) override {
    progress_.recorder.add_step(*step);
    G4Track& track = *step->GetTrack();
    const double loss = primary_energy - track.GetKineticEnergy();
    if (track.GetParentID() != 0 || loss < stop_after_loss) return;
    progress_.is_discarded = loss > discard_above_loss;
    track.SetTrackStatus(progress_.is_discarded ? fKillTrackAndSecondaries : fStopAndKill);
  }

 private:
  Progress& progress_;
};

/// It also runs for a discarded track, which is the safe way to be rid of its molecules.
class Chemistry : public G4UserStackingAction {
  void NewStage() override {
    if (stackManager->GetNTotalTrack() == 0) G4DNAChemistryManager::Instance()->Run();
  }
};

class Events : public G4UserEventAction {
 public:
  explicit Events(Progress& progress) : progress_(progress) {}

  void BeginOfEventAction(const G4Event* /*event*/) override {
    progress_.is_discarded = false;
    progress_.recorder.clear();
    progress_.start = Clock::now();
  }

  void EndOfEventAction(const G4Event* /*event*/) override {
    if (progress_.is_discarded) return;
    if (progress_.kept++ > 0) {
      progress_.timed_s += std::chrono::duration<double>(Clock::now() - progress_.start).count();
    }
    progress_.recorder.write_track();
    if (progress_.kept > progress_.wanted) G4RunManager::GetRunManager()->AbortRun(true);
  }

 private:
  Progress& progress_;
};

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) throw std::invalid_argument("usage: geant4_peer TRACKS EVENTS.csv");
  Progress progress{EventRecorder(argv[2]), std::stoi(argv[1])};

  // The run manager owns all that it is given.
  G4RunManager run;
  run.SetUserInitialization(new Water);
  run.SetUserInitialization(new Physics);
  run.SetUserAction(new Gun);
  run.SetUserAction(new Steps(progress));
  run.SetUserAction(new Chemistry);
  run.SetUserAction(new Events(progress));
  run.Initialize();
  G4Scheduler::Instance()->SetEndTime(1 * microsecond);
  run.BeamOn(100 * (progress.wanted + 1));

  std::cout << R"({"tracks": )" << progress.kept - 1 << R"(, "seconds": )" << progress.timed_s
            << "}\n";
  return 0;
} catch (const std::exception& error) {
  std::cerr << "error: " << error.what() << '\n';
  return 1;
}
