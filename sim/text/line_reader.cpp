#include "sim/text/line_reader.hpp"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <system_error>
#include <utility>

namespace spur {
namespace {

constexpr std::size_t block_bytes = 1 << 16;
constexpr std::size_t max_text_file_bytes = 4 << 20;

void append_utf8(std::string& text, char32_t code) {
  const int tail = (code >= 0x80 ? 1 : 0) + (code >= 0x800 ? 1 : 0) + (code >= 0x10000 ? 1 : 0);
  constexpr std::array<char32_t, 4> lead{0, 0xc0, 0xe0, 0xf0};
  text += static_cast<char>(lead.at(static_cast<std::size_t>(tail)) | (code >> (6 * tail)));
  for (int i = tail - 1; i >= 0; --i) text += static_cast<char>(0x80 | ((code >> (6 * i)) & 0x3f));
}

/// Takes what it can from `units`; half a surrogate pair stays for the next block.
std::string take_as_utf8(std::u16string& units) {
  std::string text;
  std::size_t i = 0;
  for (; i < units.size(); ++i) {
    char32_t code = units[i];
    if (code >= 0xd800 && code < 0xdc00) {
      if (i + 1 == units.size()) break;
      code = 0x10000 + ((code & 0x3ff) << 10) + (units[++i] & 0x3ffU);
    }
    append_utf8(text, code);
  }
  units.erase(0, i);
  return text;
}

}  // namespace

std::ifstream open_input(const std::filesystem::path& path) {
  const Location where{path.string()};
  std::error_code error;
  const auto status = std::filesystem::status(path, error);
  if (!error && !is_regular_file(status)) {
    throw InputError(where, "this is not a regular file", "Name a file, not a folder or a pipe.");
  }
  std::ifstream file(path, std::ios::binary);
  if (!file) {
    throw InputError(where, "cannot open it: " + std::generic_category().message(errno),
                     "Check the path and its permissions.");
  }
  return file;
}

LineReader::LineReader(const std::filesystem::path& path)
    : name_(path.string()), file_(open_input(path)) {
  std::string block = read_block();
  detect_encoding(block);
  append(block);
}

std::optional<std::string_view> LineReader::next() {
  std::size_t end = buffer_.find('\n', position_);
  while (end == std::string::npos && file_ && buffer_.size() - position_ <= max_line_bytes) {
    buffer_.erase(0, std::exchange(position_, 0));
    const std::size_t searched = buffer_.size();
    append(read_block());
    end = buffer_.find('\n', searched);
  }
  if (position_ >= buffer_.size()) return std::nullopt;

  ++line_;
  line_was_ended_ = end != std::string::npos;
  const auto line = std::string_view(buffer_).substr(position_, end - position_);
  position_ += line.size() + 1;
  if (line.size() > max_line_bytes) {
    throw InputError(location(), "the line is longer than the limit of 1 MiB",
                     "Check that this is the right file.");
  }
  if (line.find('\0') != std::string_view::npos) {
    throw InputError(location(), "this is not text: it holds a zero byte",
                     "Check that this is the right file, and that it is whole.");
  }
  return line;
}

std::string LineReader::read_block() {
  std::string block(block_bytes, '\0');
  file_.read(block.data(), block_bytes);
  if (file_.bad()) throw std::runtime_error(fmt::format("{}: reading failed", printable(name_)));
  block.resize(static_cast<std::size_t>(file_.gcount()));
  return block;
}

void LineReader::detect_encoding(std::string& block) {
  if (block.starts_with("\x1f\x8b") || block.starts_with("PK\x03\x04")) {
    throw InputError({name_}, "this is a compressed file or a spreadsheet workbook",
                     "Unpack it, or save it as CSV.");
  }
  const auto zero_at = [&](std::size_t i) { return block.size() >= 4 && block[i] == '\0'; };
  if (block.starts_with("\xff\xfe") || (!zero_at(0) && zero_at(1) && zero_at(3))) {
    encoding_ = Encoding::utf16_little;
  } else if (block.starts_with("\xfe\xff") || (zero_at(0) && !zero_at(1) && zero_at(2))) {
    encoding_ = Encoding::utf16_big;
  }
  for (const std::string_view mark : {"\xef\xbb\xbf", "\xff\xfe", "\xfe\xff"}) {
    if (block.starts_with(mark)) block.erase(0, mark.size());
  }
}

void LineReader::append(const std::string& block) {
  std::string decoded;
  if (encoding_ != Encoding::utf8) {
    if (block.size() % 2 != 0) {
      throw InputError({name_}, "the file is truncated inside a UTF-16 character",
                       "Copy or write it again.");
    }
    const std::size_t high = encoding_ == Encoding::utf16_big ? 0 : 1;
    const auto byte = [&](std::size_t i) { return static_cast<unsigned char>(block[i]); };
    for (std::size_t i = 0; i < block.size(); i += 2) {
      pending_units_ += static_cast<char16_t>(byte(i + high) << 8 | byte(i + 1 - high));
    }
    decoded = take_as_utf8(pending_units_);
  }
  const std::string& text = encoding_ == Encoding::utf8 ? block : decoded;

  if (!after_carriage_return_ && text.find('\r') == std::string::npos) {
    buffer_ += text;
    return;
  }
  for (const char c : text) {
    const bool second_half = std::exchange(after_carriage_return_, c == '\r') && c == '\n';
    if (!second_half) buffer_ += c == '\r' ? '\n' : c;
  }
}

std::string read_text_file(const std::filesystem::path& path) {
  LineReader lines(path);
  std::string text;
  while (const auto line = lines.next()) {
    text.append(*line) += '\n';
    if (text.size() > max_text_file_bytes) {
      throw InputError({path.string()}, "the file is larger than the limit of 4 MiB",
                       "Check that this is the right file.");
    }
  }
  return text;
}

}  // namespace spur
