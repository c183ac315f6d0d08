// The part of TableReader that reads cells as numbers, and watches over their decimal mark.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "sim/formats/table_reader.hpp"

namespace spur {
namespace {

/// Such as "10,000", but not "0,125" or "1,5".
bool could_be_thousands(std::string_view number) {
  if (number.starts_with('-')) number.remove_prefix(1);
  const std::size_t comma = number.find(',');
  return comma >= 1 && comma <= 3 && number.size() == comma + 4 && number.front() != '0';
}

/// Reads a short decimal without an exponent, as most cells are; otherwise returns false. Its
/// digits and the power of ten are both exact doubles, so one division rounds correctly (Clinger
/// 1990).
bool read_short_decimal(std::string_view cell, char mark, int power_of_ten, double& value) {
  static constexpr std::array powers{1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                     1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
  const bool is_negative = cell.starts_with('-');
  cell.remove_prefix(is_negative ? 1 : 0);
  if (cell.empty() || cell.size() >= powers.size() || cell.back() == mark) return false;
  std::int64_t digits = 0;
  int decimals = 0;
  for (std::size_t i = 0; i < cell.size(); ++i) {
    if (cell[i] >= '0' && cell[i] <= '9') {
      digits = 10 * digits + (cell[i] - '0');
    } else if (cell[i] == mark && decimals == 0) {
      decimals = static_cast<int>(cell.size() - 1 - i);
    } else {
      return false;
    }
  }
  const auto shift = static_cast<std::size_t>(std::abs(power_of_ten - decimals));
  if (shift >= powers.size()) return false;
  const auto whole = static_cast<double>(digits);
  value = power_of_ten > decimals ? whole * powers[shift] : whole / powers[shift];
  value = is_negative ? -value : value;
  return true;
}

}  // namespace

double TableReader::number(std::size_t column) {
  double value = 0;
  const bool is_read =
      decimal_mark_is_certain_ &&
      read_short_decimal(text(column), decimal_mark_, place(column).power_of_ten, value);
  return is_read ? value : number_in_any_form(column);
}

double TableReader::number_in_any_form(std::size_t column) {
  const std::string_view cell = text(column);
  const char* mark = std::ranges::find_if(cell, [](char c) { return c == '.' || c == ','; });
  std::string with_point;
  if (mark != cell.end() && *mark == ',') {
    with_point = cell;
    with_point[static_cast<std::size_t>(mark - cell.begin())] = '.';
  }
  const auto value =
      parse_number(with_point.empty() ? cell : with_point, place(column).power_of_ten);
  if (!value) {
    reject(column, "is not a finite number",
           "Give a plain number, without a unit or thousands separators.");
  }
  if (mark != cell.end()) {
    if (decimal_mark_ != 0 && decimal_mark_ != *mark) {
      reject(
          column,
          fmt::format("is unclear: earlier numbers have '{}' as their decimal mark", decimal_mark_),
          "Use one decimal mark throughout, and no thousands separators.");
    }
    decimal_mark_ = *mark;
    if (*mark != ',' || separator_ == ';' || !could_be_thousands(cell)) {
      decimal_mark_is_certain_ = true;
    } else if (!doubt_) {
      doubt_ = error_at(column, "is unclear: its comma may mark decimals or thousands",
                        "Write it with a decimal point and no thousands separator.");
    }
  }
  return *value;
}

std::int64_t TableReader::integer(std::size_t column) {
  const std::string_view cell = text(column);
  std::int64_t plain = 0;
  const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), plain);
  if (error == std::errc{} && end == cell.data() + cell.size()) return plain;
  const double real = number(column);  // such as 3.0
  if (std::trunc(real) != real || std::abs(real) > 0x1p53) {
    reject(column, "is not a whole number", "Give a whole number of at most 18 digits.");
  }
  return static_cast<std::int64_t>(real);
}

}  // namespace spur
