#include "diagnostics/logs/row_format.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <map>
#include <stdexcept>
#include <utility>

namespace spur::diagnostics {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

std::optional<double> unit_in_seconds(std::string_view unit) {
  constexpr auto units = std::to_array<std::pair<std::string_view, double>>({{"ns", 1e-9},
                                                                             {"us", 1e-6},
                                                                             {"\u00b5s", 1e-6},
                                                                             {"\u03bcs", 1e-6},
                                                                             {"ms", 1e-3},
                                                                             {"s", 1},
                                                                             {"sec", 1}});
  for (const auto& [name, seconds] : units) {
    if (name == unit) return seconds;
  }
  return std::nullopt;
}

/// Whatever is neither a digit nor the decimal mark only groups digits.
std::optional<double> parse_local_number(std::string_view cell, char decimal_mark) {
  if (cell.empty() || !is_digit(cell.front())) return std::nullopt;
  std::string plain;
  for (const char c : cell) {
    const bool groups = c == ' ' || c == '\'' || c == ',' || c == '.' || (c & 0x80) != 0;
    if (c == decimal_mark || !groups) plain += c == decimal_mark ? '.' : c;
  }
  double value = 0;
  const char* end = plain.data() + plain.size();
  const auto [stop, error] = std::from_chars(plain.data(), end, value);
  return error == std::errc{} && stop == end && value < 1e30 ? std::optional(value) : std::nullopt;
}

std::string unquoted(std::string_view cell) {
  cell = without_blanks(cell);
  const bool quoted = cell.size() >= 2 && cell.front() == '"' && cell.back() == '"';
  return std::string(quoted ? cell.substr(1, cell.size() - 2) : cell);
}

bool is_share(std::string_view cell, bool in_csv) {
  if (cell.ends_with('%')) cell.remove_suffix(1);
  const auto share = parse_local_number(cell, cell.find(',') == std::string_view::npos ? '.' : ',');
  // A spreadsheet drops the decimals of a whole number. In text, that would be any line of a
  // program's output.
  return share && *share <= 100 && (in_csv || cell.find_first_of(".,") != std::string_view::npos);
}

}  // namespace

std::string_view without_blanks(std::string_view text) {
  const std::size_t start = text.find_first_not_of(" \t\r");
  if (start == std::string_view::npos) return {};
  return text.substr(start, text.find_last_not_of(" \t\r") + 1 - start);
}

std::optional<double> parse_duration_s(std::string_view cell, char decimal_mark, double unit_s) {
  const std::size_t end = cell.find_last_of("0123456789") + 1;
  const std::string_view unit = without_blanks(cell.substr(end));
  const auto seconds = unit.empty() ? unit_s : unit_in_seconds(unit);
  const auto number = parse_local_number(cell.substr(0, end), decimal_mark);
  return number && seconds ? std::optional(*number * *seconds) : std::nullopt;
}

std::optional<RowFormat> RowFormat::from_header(std::string_view line) {
  // A heading stands before any other that it begins with.
  constexpr auto headings = std::to_array<std::pair<std::string_view, Role>>(
      {{"Type", Role::type},        {"Time (%)", Role::share},  {"Time(%)", Role::share},
       {"Total Time", Role::total}, {"Time", Role::total},      {"Num Calls", Role::calls},
       {"Calls", Role::calls},      {"Instances", Role::calls}, {"Operations", Role::calls},
       {"Count", Role::calls},      {"Average", Role::mean},    {"Avg", Role::mean},
       {"Median", Role::median},    {"Med", Role::median},      {"Minimum", Role::min},
       {"Min", Role::min},          {"Maximum", Role::max},     {"Max", Role::max},
       {"StdDev", Role::other},     {"Category", Role::other},  {"Style", Role::other},
       {"Name", Role::name},        {"Operation", Role::name},  {"Range", Role::name}});
  RowFormat format;
  while (true) {
    const std::string_view gap = line.substr(0, line.find_first_not_of(" \t\r,;|\""));
    for (const char separator : {',', ';', '|'}) {
      if (gap.find(separator) != std::string_view::npos) format.separator_ = separator;
    }
    line.remove_prefix(gap.size());
    if (line.empty()) break;
    const auto* heading =
        std::ranges::find_if(headings, [&](auto& h) { return line.starts_with(h.first); });
    if (heading == headings.end()) return std::nullopt;
    line.remove_prefix(heading->first.size());
    Field& field = format.fields_.emplace_back(Field{heading->second});
    if (line.starts_with(" (") && line.find(')') != std::string_view::npos) {
      const auto unit_s = unit_in_seconds(line.substr(2, line.find(')') - 2));
      if (!unit_s) return std::nullopt;
      field.unit_s = *unit_s;
      line.remove_prefix(line.find(')') + 1);
    }
    format.is_from_nsys_ |= heading->first == "Total Time";
    format.counts_calls_ |= heading->first.ends_with("Calls");
    format.lists_ranges_ |= heading->first == "Range";
  }
  const auto has = [&](Role role) {
    return std::ranges::count(format.fields_, role, &Field::role) == 1;
  };
  const bool complete = has(Role::share) && has(Role::total) && has(Role::calls) &&
                        format.fields_.back().role == Role::name;
  return complete ? std::optional(format) : std::nullopt;
}

bool RowFormat::take_units(std::string_view line) {
  if (separator_ == ' ') return false;
  const std::vector<std::string> cells = split(line, fields_.size(), false);
  if (std::ranges::find(cells, "%") == cells.end()) return false;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    fields_[i].unit_s = unit_in_seconds(cells[i]).value_or(fields_[i].unit_s);
  }
  return true;
}

/// The last of `count` cells takes the rest of the line: a name may hold anything.
std::vector<std::string> RowFormat::split(std::string_view line, std::size_t count,
                                          bool at_wide_gaps) const {
  std::vector<std::string> cells;
  for (line = without_blanks(line); cells.size() + 1 < count;) {
    std::size_t end = std::min(line.find(at_wide_gaps ? "  " : " "), line.find('\t'));
    if (separator_ != ' ')
      end = line.find(separator_, line.starts_with('"') ? line.find('"', 1) : 0);
    if (end == std::string_view::npos) break;
    cells.push_back(unquoted(line.substr(0, end)));
    line = without_blanks(line.substr(end + 1));
  }
  while (separator_ != ' ' && line.ends_with(separator_)) line.remove_suffix(1);
  cells.emplace_back(without_blanks(unquoted(line)));
  return cells;
}

std::optional<Operation> RowFormat::interpret(const std::vector<std::string>& cells,
                                              std::size_t first_field) const {
  if (first_field + cells.size() != fields_.size() || cells.back().empty()) return std::nullopt;
  Operation operation;
  operation.name = cells.back();
  char mark = '.';
  std::map<Role, double> values;
  for (std::size_t i = 0; i + 1 < cells.size(); ++i) {
    const Field& field = fields_[first_field + i];
    if (field.role == Role::share && cells[i].find(',') != std::string::npos) mark = ',';
    if (field.role == Role::share || field.role == Role::type || field.role == Role::other)
      continue;
    const auto value = field.role == Role::calls ? parse_local_number(cells[i], mark)
                                                 : parse_duration_s(cells[i], mark, field.unit_s);
    if (!value || (field.role == Role::calls && (*value < 1 || *value > 1e18))) return std::nullopt;
    values[field.role] = *value;
  }
  operation.total_s = values[Role::total];
  operation.calls = static_cast<std::uint64_t>(values[Role::calls]);
  operation.min_s = values[Role::min];
  operation.max_s = values[Role::max];

  // A row that was split or read wrongly shows here. Tables round, and one in ms rounds a lot.
  const double mean_s = operation.total_s / static_cast<double>(operation.calls);
  const double stated_s = values[Role::mean];
  if (stated_s > 0 && std::abs(stated_s - mean_s) > 0.5 * stated_s + 1e-9) return std::nullopt;
  operation.median_s = values.contains(Role::median) ? values[Role::median] : mean_s;
  return operation;
}

std::optional<RowFormat::Row> RowFormat::read(std::string_view line) const {
  Row row;
  std::size_t first_field = 0;
  if (fields_.front().role == Role::type) {
    // In text, only a group's first row has its type, which ends in a colon.
    line = without_blanks(line);
    const bool starts_with_type = !line.empty() && !is_digit(line.front());
    const std::size_t end = line.find(separator_ == ' ' ? ':' : separator_);
    if (starts_with_type && end != std::string_view::npos) {
      row.type = unquoted(line.substr(0, end));
      line.remove_prefix(end + 1);
    }
    first_field = 1;
  }
  // Single spaces may group digits; but pasting can also shrink every gap to one.
  bool starts_as_row = false;
  for (const bool at_wide_gaps : {true, false}) {
    const auto cells = split(line, fields_.size() - first_field, at_wide_gaps);
    if (!is_share(cells.front(), separator_ != ' ')) continue;
    starts_as_row = true;
    if (const auto operation = interpret(cells, first_field)) {
      row.operation = *operation;
      if (cells[cells.size() - 2] == "CUDA_API") row.type = "CUDA_API";  // nsys's category
      return row;
    }
  }
  if (starts_as_row)
    throw std::invalid_argument("this row is cut short, or does not fit its header");
  return std::nullopt;
}

}  // namespace spur::diagnostics
