// Lines of a text file, as UTF-8, however the file was saved.
#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>

#include "sim/text/input_error.hpp"

namespace spur {

constexpr std::size_t max_line_bytes = 1 << 20;

/// Opens a regular file for binary reading, or says why it cannot.
std::ifstream open_input(const std::filesystem::path& path);

/// Reads UTF-8 and UTF-16, with or without a byte-order mark, and LF, CRLF or CR line ends.
class LineReader {
 public:
  explicit LineReader(const std::filesystem::path& path);

  /// The next line without its end, valid until the next call.
  std::optional<std::string_view> next();

  /// Of the line last returned.
  Location location() const { return {name_, line_}; }
  std::uint64_t line() const { return line_; }
  bool line_was_ended() const { return line_was_ended_; }

 private:
  enum class Encoding : std::uint8_t { utf8, utf16_little, utf16_big };

  std::string read_block();
  void detect_encoding(std::string& block);
  void append(const std::string& block);

  std::string name_;
  std::ifstream file_;
  Encoding encoding_ = Encoding::utf8;
  std::u16string pending_units_;  // half a surrogate pair at a block's end
  bool after_carriage_return_ = false;
  std::string buffer_;
  std::size_t position_ = 0;
  std::uint64_t line_ = 0;
  bool line_was_ended_ = true;
};

/// A whole, small file, with LF line ends.
std::string read_text_file(const std::filesystem::path& path);

}  // namespace spur
