// An output that appears under its name only when it is complete.
#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>
#include <vector>

namespace spur {

/// Written under a temporary name beside the target, which is removed unless it is published.
class PendingFile {
 public:
  /// Throws InputError if the target cannot be written, or exists and may not be replaced.
  PendingFile(std::filesystem::path target, bool may_replace);
  ~PendingFile();
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;

  /// Throws InputError if the target is one of these files, under any name.
  void protect(const std::vector<std::filesystem::path>& inputs) const;

  const std::filesystem::path& target() const { return target_; }
  const std::filesystem::path& temporary() const { return temporary_; }

  /// Waits until the data are on the disk, then gives them the target's name in one step.
  void publish();

  std::runtime_error write_failure(const std::string& cause) const;

 private:
  std::filesystem::path target_, temporary_;
  bool may_replace_;
  bool keep_temporary_ = false;
};

}  // namespace spur
