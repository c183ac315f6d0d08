// Is this build right for this machine?
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "diagnostics/audit/build.hpp"
#include "diagnostics/audit/machine.hpp"

namespace spur::diagnostics {

/// A warning costs time. An error gives wrong results, or keeps a card from being used.
enum class Severity : std::uint8_t { info, warning, error };

constexpr const char* no_remedy_needed = "None needed.";

struct Finding {
  std::string id;
  Severity severity;
  std::string message;
  std::string remedy = no_remedy_needed;
};

/// Errors first, then warnings.
std::vector<Finding> assess(const Build& build, const Machine& machine, const DeviceSearch& search);

/// One line on what will make a run slow; empty if nothing will.
std::string slow_run_warning(const Build& build, const Machine& machine);

std::string to_text(const std::vector<Finding>& findings);
std::string to_json_text(const std::vector<Finding>& findings);

}  // namespace spur::diagnostics
