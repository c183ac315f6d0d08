// Reads a result file.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include "sim/results/rows.hpp"
#include "sim/results/totals.hpp"

namespace H5 {  // NOLINT(readability-identifier-naming)
class H5File;
}

namespace spur {

bool is_hdf5_file(const std::filesystem::path& path);

/// Every call throws InputError for a file that is damaged, is no result, or has a newer format.
class ResultReader {
 public:
  explicit ResultReader(const std::filesystem::path& path);

  const std::string& name() const { return name_; }
  const Summary& summary() const { return summary_; }

  Totals totals(std::size_t point) const;

  /// `table` is "tracks", "events" or "species". `take` may return false to stop early.
  void for_each_block(std::size_t point, std::string_view table,
                      const std::function<bool(const Rows&)>& take) const;

  /// Calls `begin_track(label, deposited_eV)` for each track, and then `take(rows, i)` for each of
  /// its rows in `table`. The table must be stored.
  void for_each_track(std::size_t point, std::string_view table,
                      const std::function<void(std::int64_t, double)>& begin_track,
                      const std::function<void(const Rows&, std::size_t)>& take) const;

  /// Throws InputError unless the deck asked for `table`, "events" or "species".
  void require_stored(std::string_view table) const;

 private:
  template <class Action>
  auto guarded(Action action) const;

  std::string name_;
  std::shared_ptr<H5::H5File> file_;
  Summary summary_;
};

/// Empty for a file that is not HDF5, or is a profile.
std::optional<ResultReader> open_if_result(const std::filesystem::path& path);

inline Summary read_summary(const std::filesystem::path& path) {
  return ResultReader(path).summary();
}

}  // namespace spur
