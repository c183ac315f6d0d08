#include "sim/formats/scratch_file.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <stdexcept>
#include <system_error>
#include <utility>

namespace spur {
namespace {

std::string temporary_folder() {
  const char* folder = std::getenv("TMPDIR");
  return folder != nullptr && *folder != '\0' ? folder : "/tmp";
}

/// Repeats `call`, pread or pwrite, until all is moved. False on failure.
template <class Call, class Bytes>
bool transfer(Call call, int descriptor, std::uint64_t offset, Bytes bytes) {
  while (!bytes.empty()) {
    const ssize_t moved = call(descriptor, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (moved < 0 && errno == EINTR) continue;
    if (moved <= 0) return false;
    bytes = bytes.subspan(static_cast<std::size_t>(moved));
    offset += static_cast<std::uint64_t>(moved);
  }
  return true;
}

}  // namespace

ScratchFile::ScratchFile() : folder_(temporary_folder()) {
  std::string name = folder_ + "/spur-XXXXXX";
  descriptor_ = mkstemp(name.data());
  if (descriptor_ < 0) fail("create");
  unlink(name.c_str());
}

ScratchFile::ScratchFile(ScratchFile&& other) noexcept
    : folder_(std::move(other.folder_)), descriptor_(std::exchange(other.descriptor_, -1)) {}

ScratchFile::~ScratchFile() {
  if (descriptor_ >= 0) close(descriptor_);
}

void ScratchFile::write(std::uint64_t offset, std::span<const std::byte> bytes) {
  if (!transfer(pwrite, descriptor_, offset, bytes)) fail("write");
}

void ScratchFile::read(std::uint64_t offset, std::span<std::byte> bytes) const {
  if (!transfer(pread, descriptor_, offset, bytes)) fail("read");
}

void ScratchFile::fail(const char* action) const {
  throw std::runtime_error(fmt::format(
      "cannot {} a temporary file in {}: {}. Set TMPDIR to a folder with room for the input.",
      action, folder_, std::generic_category().message(errno)));
}

}  // namespace spur
