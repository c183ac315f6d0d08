// How the rows of one profiler table are laid out, as its header tells.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "diagnostics/timing/profile.hpp"

namespace spur::diagnostics {

std::string_view without_blanks(std::string_view text);

/// Such as "1.5ms". A bare number is in `unit_s`.
std::optional<double> parse_duration_s(std::string_view cell, char decimal_mark, double unit_s);

class RowFormat {
 public:
  /// Null if the line is not the header of a table of times.
  static std::optional<RowFormat> from_header(std::string_view line);

  /// True if the line is nvprof's CSV row of units, which then apply.
  bool take_units(std::string_view line);

  struct Row {
    std::string type;  // "GPU activities", "API calls" or "CUDA_API", where the row says
    Operation operation;
  };

  /// Null if the line is no row. Throws std::invalid_argument if it starts as one, and is not.
  std::optional<Row> read(std::string_view line) const;

  bool is_from_nsys() const { return is_from_nsys_; }
  bool counts_calls() const { return counts_calls_; }  // rather than instances or operations
  bool lists_ranges() const { return lists_ranges_; }

 private:
  enum class Role : std::uint8_t { type, share, total, calls, mean, median, min, max, other, name };
  struct Field {
    Role role;
    double unit_s = 1e-9;
  };

  std::vector<std::string> split(std::string_view line, std::size_t count, bool at_wide_gaps) const;
  std::optional<Operation> interpret(const std::vector<std::string>& cells,
                                     std::size_t first_field) const;

  std::vector<Field> fields_;
  char separator_ = ' ';
  bool is_from_nsys_ = false, counts_calls_ = false, lists_ranges_ = false;
};

}  // namespace spur::diagnostics
