// What a result says of its job before any of it has run.
#pragma once

#include "sim/pipeline/job.hpp"
#include "sim/results/totals.hpp"

namespace spur {

/// With the names and the times of its yields, but no numbers and no fingerprint.
Summary describe_job(const Job& job);

Totals empty_totals(const Job& job);

}  // namespace spur
