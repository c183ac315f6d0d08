#include "sim/cli/progress_meter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace spur::cli {
namespace {

constexpr std::string_view clear_line = "\r\x1b[K";

std::string clock_time(double time_s) {
  const auto seconds = static_cast<std::uint64_t>(std::ceil(std::min(time_s, 1e15)));
  if (seconds < 3600) return fmt::format("{}:{:02}", seconds / 60, seconds % 60);
  return fmt::format("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
}

}  // namespace

ProgressMeter::~ProgressMeter() {
  if (shows_bar_) console_.err << clear_line;
}

void ProgressMeter::update(std::uint64_t done, std::uint64_t total, double time_s) {
  if (!start_s_) {
    start_s_ = time_s;
    done_at_start_ = done;
    next_show_s_ = time_s + (console_.err_is_terminal ? 0.5 : 5);
  }
  if (time_s < next_show_s_ || done == done_at_start_) return;
  const double elapsed_s = time_s - *start_s_;
  const double per_s = static_cast<double>(done - done_at_start_) / elapsed_s;
  const double share = static_cast<double>(done) / static_cast<double>(total);
  const std::string state = fmt::format(
      "{:3.0f}%  {} of {} tracks, {:.{}f}/s, {} left", std::floor(100 * share), done, total, per_s,
      per_s < 10 ? 2 : 0, clock_time(static_cast<double>(total - done) / per_s));
  if (!console_.err_is_terminal) {
    console_.err << "progress: " << state << '\n';
    next_show_s_ = time_s + std::clamp(elapsed_s / 4, 5.0, 600.0);
    return;
  }
  constexpr std::size_t bar_width = 20;
  const std::string bar(static_cast<std::size_t>(share * bar_width), '#');
  console_.err << fmt::format("{}[{:<{}}] {}", clear_line, bar, bar_width, state) << std::flush;
  shows_bar_ = true;
  next_show_s_ = time_s + 0.2;
}

}  // namespace spur::cli
