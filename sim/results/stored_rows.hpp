// A result's growing tables in HDF5, written and read a block at a time.
#pragma once

#include <map>

#include "sim/results/hdf5.hpp"
#include "sim/results/rows.hpp"
#include "sim/results/summary.hpp"

namespace spur {

/// `point` says which tables and columns there are.
class RowWriter {
 public:
  RowWriter(const H5::Group& group, const Summary& point);

  void append(const Rows& rows);

  /// Must follow the last `append`.
  void flush();

 private:
  std::vector<std::string> species_names_;
  std::map<std::string, hdf5::GrowingDataset> columns_;
};

/// Throws H5::Exception if the table is damaged.
class RowCursor {
 public:
  /// `table` is "tracks", "events" or "species". `point` must outlive the cursor.
  RowCursor(const H5::Group& group, const Summary& point, std::string_view table);

  /// False at the end, where the last block stays.
  bool next_block();
  const Rows& block() const { return block_; }

 private:
  const Summary& point_;
  std::string table_;
  H5::Group group_;
  hsize_t count_, next_ = 0;
  Rows block_;
};

}  // namespace spur
