// How far a run is: a bar on a terminal, and plain lines in a log. A short run shows nothing.
#pragma once

#include <cstdint>
#include <optional>

#include "sim/cli/command.hpp"

namespace spur::cli {

class ProgressMeter {
 public:
  explicit ProgressMeter(const Console& console) : console_(console) {}

  /// Takes the bar away.
  ~ProgressMeter();
  ProgressMeter(const ProgressMeter&) = delete;
  ProgressMeter& operator=(const ProgressMeter&) = delete;

  /// The rate counts from the first call.
  void update(std::uint64_t done, std::uint64_t total, double time_s);

 private:
  const Console& console_;
  std::optional<double> start_s_;
  std::uint64_t done_at_start_ = 0;
  double next_show_s_ = 0;
  bool shows_bar_ = false;
};

}  // namespace spur::cli
