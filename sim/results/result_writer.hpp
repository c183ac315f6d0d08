// Writes a result file: rows as the run makes them, and the rest at its end.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "diagnostics/timing/profile.hpp"
#include "kernels/records/events.hpp"
#include "kernels/records/species.hpp"
#include "sim/formats/deposits.hpp"
#include "sim/results/hdf5.hpp"
#include "sim/results/summary.hpp"
#include "sim/results/tally.hpp"

namespace spur {

/// Throws H5::Exception when the file cannot be written.
class ResultWriter {
 public:
  ResultWriter(const std::filesystem::path& path, std::vector<std::string> species_names,
               bool stores_events, bool stores_species);
  ~ResultWriter();
  ResultWriter(const ResultWriter&) = delete;
  ResultWriter& operator=(const ResultWriter&) = delete;

  void add_track(const TrackInfo& track);
  void add_events(std::int64_t track, const EventColumns& events);
  /// `history` counts from the batch's first.
  void add_species(std::int64_t track, std::uint32_t repeat, const SpeciesBatch& batch,
                   std::size_t history);

  /// `models` are the files' texts, by stage.
  void write_inputs(const std::string& deck, const std::map<std::string, std::string>& models);

  /// Closes the file.
  void finish(const Summary& summary, const Tally& tally, const diagnostics::Profile& profile);

 private:
  using Columns = std::vector<hdf5::GrowingDataset>;

  H5::H5File file_;
  std::vector<std::string> species_names_;
  Columns tracks_, events_, species_;
};

}  // namespace spur
