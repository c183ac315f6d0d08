// Files for tests: a scratch folder, the project's inputs, and the reference data.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace spur::test {

namespace fs = std::filesystem;

class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  const fs::path& path() const { return path_; }
  fs::path write(const std::string& name, std::string_view content) const;
  std::vector<std::string> file_names() const;

 private:
  fs::path path_;
};

std::string read_file(const fs::path& path);

/// Replaces the first `from`, which must be there.
std::string replaced(std::string text, std::string_view from, std::string_view to);

/// Under $SPUR_SOURCE_DIR, or else the checkout that was built.
fs::path project_file(const fs::path& relative);

/// Under $SPUR_REFERENCE_DIR, or else ../shared/reference. Other people's data: not in the project.
fs::path reference_file(const fs::path& relative);

using CsvRow = std::map<std::string, std::string>;

/// A plain reader, independent of the one under test.
std::vector<CsvRow> read_csv(const fs::path& path);

}  // namespace spur::test

#define SKIP_WITHOUT_REFERENCE_DATA()                           \
  if (!std::filesystem::exists(spur::test::reference_file(""))) \
  GTEST_SKIP() << "no reference data: set SPUR_REFERENCE_DIR"
