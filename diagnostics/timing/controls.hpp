// Short, fixed pieces of work that show what the hardware alone can do.
#pragma once

#include <optional>

#include "diagnostics/timing/profile.hpp"

namespace spur::diagnostics {

Controls measure_controls(const std::optional<Device>& device);

}  // namespace spur::diagnostics
