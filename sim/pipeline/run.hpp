// A job from its first batch to its result file.
#pragma once

#include "sim/pipeline/backend.hpp"
#include "sim/results/pending_file.hpp"
#include "sim/results/summary.hpp"

namespace spur {

/// `started_s` is when the command began, on the clock of `now_s`.
Summary run_job(const Job& job, const Backend& backend, PendingFile& result, double started_s);

}  // namespace spur
