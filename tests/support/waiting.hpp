// Waiting for another process to get somewhere.
#pragma once

#include <thread>

#include "tests/support/files.hpp"

namespace spur::test {

/// Gives up after a minute; the test's own checks then fail.
inline void wait_for_bytes(const fs::path& file, std::uintmax_t bytes) {
  for (int i = 0; i < 12'000; ++i) {
    std::error_code error;
    if (fs::file_size(file, error) >= bytes && !error) return;
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

}  // namespace spur::test
