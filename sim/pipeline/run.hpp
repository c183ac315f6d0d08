// A job from its first batch to its result file.
#pragma once

#include "diagnostics/timing/profile.hpp"
#include "sim/pipeline/backend.hpp"
#include "sim/results/pending_file.hpp"
#include "sim/results/summary.hpp"

namespace spur {

/// `profile` is from `start_profile`. `started_s` is when the command began, on the clock of
/// `now_s`.
Summary run_job(const Job& job, const Backend& backend, diagnostics::Profile profile,
                PendingFile& result, double started_s);

}  // namespace spur
