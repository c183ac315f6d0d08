// Writes a result file. docs/results.md specifies it.
#pragma once

#include <functional>

#include "diagnostics/timing/profile.hpp"
#include "sim/results/pending_file.hpp"
#include "sim/results/rows.hpp"
#include "sim/results/totals.hpp"

namespace spur {

/// Takes the rows of a run, point after point.
using RowSink = std::function<void(std::size_t point, const Rows&)>;

/// Writes and publishes the file. `totals` are those of each point.
void write_result(PendingFile& file, const Summary& summary, std::span<const Totals> totals,
                  const diagnostics::Profile& profile,
                  const std::function<void(const RowSink&)>& supply_rows);

}  // namespace spur
