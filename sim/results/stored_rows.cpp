#include "sim/results/stored_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "sim/formats/event_rows.hpp"

namespace spur {
namespace {

constexpr hsize_t rows_per_block = 1 << 16;

/// Both are stored by name.
template <class Value>
constexpr bool is_named = std::is_same_v<Value, State> || std::is_same_v<Value, SpeciesId>;

/// The names of a column, padded with zero bytes to one length.
class NameTable {
 public:
  template <class Names>
  explicit NameTable(const Names& names) {
    for (const std::string_view name : names) width_ = std::max(width_, name.size());
    for (const std::string_view name : names) padded_.emplace_back(name).resize(width_);
  }

  H5::StrType type() const {
    const H5::StrType type(H5::PredType::C_S1, width_);
    type.setStrpad(H5T_STR_NULLPAD);
    return type;
  }

  std::size_t width() const { return width_; }

  template <class Value>
  std::string encode(const std::vector<Value>& values) const {
    std::string text;
    text.reserve(values.size() * width_);
    for (const Value value : values) text += padded_.at(static_cast<std::size_t>(value));
    return text;
  }

  template <class Value>
  void decode(std::string_view text, std::vector<Value>& values) const {
    for (std::size_t i = 0; i < values.size(); ++i) {
      const auto found = std::ranges::find(padded_, text.substr(i * width_, width_));
      if (found == padded_.end()) throw H5::DataSetIException("decode", "an unknown name");
      values[i] = static_cast<Value>(found - padded_.begin());
    }
  }

 private:
  std::size_t width_ = 1;
  std::vector<std::string> padded_;
};

template <class Value>
NameTable names_for(const std::vector<std::string>& species) {
  return std::is_same_v<Value, State> ? NameTable(state_names) : NameTable(species);
}

bool is_stored(const Summary& point, std::string_view table, std::string_view column) {
  if (table == "events") return point.stores_events;
  if (table == "species") return point.stores_species;
  return column == "track" || column == "deposited_eV" || !point.particle.empty();
}

template <class Value>
void read_column(const H5::DataSet& dataset, hsize_t first, const Summary& point,
                 std::vector<Value>& values) {
  if constexpr (is_named<Value>) {
    const NameTable names = names_for<Value>(point.yields.species);
    std::string text(values.size() * names.width(), '\0');
    hdf5::read_rows(dataset, first, values.size(), names.type(), text.data());
    names.decode(text, values);
  } else {
    hdf5::read_rows(dataset, first, values.size(), hdf5::type_of<Value>(), values.data());
    if (!std::ranges::all_of(values, [](Value value) { return std::isfinite(value); })) {
      throw H5::DataSetIException("read_column", "a number is not finite");
    }
  }
}

}  // namespace

RowWriter::RowWriter(const H5::Group& group, const Summary& point)
    : species_names_(point.yields.species) {
  const Rows none;
  Rows::for_each_column(none, [&]<class Value>(const char* table, const char* name,
                                               const char* units, const std::vector<Value>&) {
    if (!is_stored(point, table, name)) return;
    if (!group.nameExists(table)) group.createGroup(table);
    const std::string path = fmt::format("{}/{}", table, name);
    if constexpr (is_named<Value>) {
      columns_.try_emplace(path, group, path, names_for<Value>(species_names_).type(), units);
    } else {
      columns_.try_emplace(path, group, path, hdf5::type_of<Value>(), units);
    }
  });
}

void RowWriter::append(const Rows& rows) {
  Rows::for_each_column(rows, [&]<class Value>(const char* table, const char* name, const char*,
                                               const std::vector<Value>& values) {
    if (values.empty()) return;
    hdf5::GrowingDataset& column = columns_.at(fmt::format("{}/{}", table, name));
    if constexpr (is_named<Value>) {
      const std::string text = names_for<Value>(species_names_).encode(values);
      column.append(std::as_bytes(std::span(text)));
    } else {
      column.append(std::as_bytes(std::span(values)));
    }
  });
}

void RowWriter::flush() {
  for (auto& [path, column] : columns_) column.flush();
}

RowCursor::RowCursor(const H5::Group& group, const Summary& point, std::string_view table)
    : point_(point),
      table_(table),
      group_(group.openGroup(table_)),
      count_(hdf5::stored_row_count(group_.openDataSet("track"))) {}

bool RowCursor::next_block() {
  if (next_ >= count_) return false;
  Rows::for_each_column(block_,
                        [&](const char* table, const char* name, const char*, auto& values) {
                          if (table != table_ || !is_stored(point_, table, name)) return;
                          values.resize(std::min(rows_per_block, count_ - next_));
                          read_column(group_.openDataSet(name), next_, point_, values);
                        });
  next_ += rows_per_block;
  return true;
}

}  // namespace spur
