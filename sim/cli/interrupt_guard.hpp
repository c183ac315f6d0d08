// Ctrl-C and SIGTERM leave no half-written file behind.
#pragma once

#include <csignal>
#include <filesystem>
#include <thread>
#include <vector>

namespace spur::cli {

/// While it lives, those signals remove `files` and then end the program as they would have.
/// Threads inherit what makes this work, so it must be made before any other is started.
class InterruptGuard {
 public:
  explicit InterruptGuard(const std::vector<std::filesystem::path>& files);
  ~InterruptGuard();
  InterruptGuard(const InterruptGuard&) = delete;
  InterruptGuard& operator=(const InterruptGuard&) = delete;

 private:
  sigset_t watched_{}, previous_mask_{};
  std::thread watcher_;
};

}  // namespace spur::cli
