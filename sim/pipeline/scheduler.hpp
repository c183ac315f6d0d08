// Keeps every engine busy, and hands on their results in order.
#pragma once

#include <functional>

#include "sim/pipeline/backend.hpp"

namespace spur {

using BatchSink = std::function<void(const BatchResult&)>;

/// Runs each engine on an OpenMP thread. `sink` gets every batch, first to last, one at a time.
/// The first exception from an engine or the sink stops the others, and is thrown here.
/// With Timing::alone, only the first engine works.
void process_batches(BatchPlanner planner, const Engines& engines, const BatchSink& sink,
                     Timing timing = Timing::overlapped);

}  // namespace spur
