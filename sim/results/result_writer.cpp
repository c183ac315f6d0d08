#include "sim/results/result_writer.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "sim/formats/event_rows.hpp"
#include "sim/results/json_to_hdf5.hpp"
#include "sim/results/profile_file.hpp"
#include "sim/results/result_format.hpp"

namespace spur {
namespace {

using hdf5::set_attribute;
using hdf5::type_of;
using Columns = std::vector<hdf5::GrowingDataset>;

constexpr std::string_view yield_units = "1/(100 eV)";

template <class Names>
H5::StrType name_type(const Names& names) {
  std::size_t longest = 1;
  for (const std::string_view name : names) longest = std::max(longest, name.size());
  const H5::StrType type(H5::PredType::C_S1, longest);
  type.setStrpad(H5T_STR_NULLPAD);
  return type;
}

Columns track_and_position_columns(const H5::Group& group) {
  Columns columns;
  columns.emplace_back(group, "track", type_of<std::int64_t>(), "1");
  for (const char* name : {"x_nm", "y_nm", "z_nm"}) {
    columns.emplace_back(group, name, type_of<double>(), "nm");
  }
  return columns;
}

void append_cell(hdf5::GrowingDataset& column, std::string_view text) {
  column.append(std::as_bytes(std::span(text)));
}

template <class Number>
  requires std::is_arithmetic_v<Number>
void append_cell(hdf5::GrowingDataset& column, Number value) {
  column.append(std::as_bytes(std::span(&value, 1)));
}

/// The cells must have the columns' types, in their order.
template <class... Cells>
void append_row(Columns& columns, const Cells&... cells) {
  std::size_t column = 0;
  (append_cell(columns[column++], cells), ...);
}

void write_yields(const H5::Group& group, const Yields& yields) {
  const std::vector<hsize_t> shape{yields.time_ps.size(), yields.species.size()};
  hdf5::write(group, "time_ps", yields.time_ps, "ps");
  hdf5::write_texts(group, "species", yields.species);
  hdf5::write(group, "g", yields.g, yield_units, shape);
  set_attribute(hdf5::write(group, "g_stderr", yields.g_stderr, yield_units, shape), "basis",
                yields.error_basis_name());
}

/// HDF5 has no 128-bit type: each sum is its low and its high 64 bits.
void write_sums(const H5::Group& group, const std::string& name, const std::vector<Sum>& sums,
                std::string_view units, std::vector<hsize_t> shape) {
  std::vector<std::uint64_t> words;
  for (const Sum sum : sums) {
    words.push_back(static_cast<std::uint64_t>(sum));
    words.push_back(static_cast<std::uint64_t>(sum >> 64));
  }
  shape.push_back(2);
  hdf5::write(group, name, words, units, shape);
}

void write_cells(const H5::Group& group, std::span<const Tally::Cell> cells,
                 const std::vector<hsize_t>& shape) {
  const auto write_member = [&](const std::string& name, Sum Tally::Cell::* member,
                                std::string_view units) {
    std::vector<Sum> sums(cells.size());
    std::ranges::transform(cells, sums.begin(), member);
    write_sums(group, name, sums, units, shape);
  };
  write_member("n", &Tally::Cell::n, "1");
  write_member("n_squared", &Tally::Cell::n_squared, "1");
  write_member("n_times_energy", &Tally::Cell::n_times_energy, "ueV");
}

void write_tally(const H5::Group& group, const Tally& tally, const Yields& yields) {
  set_attribute(group, "samples", tally.samples());
  set_attribute(group, "histories_per_sample", tally.histories_per_sample());
  write_sums(group, "energy", {tally.energy()}, "ueV", {});
  write_sums(group, "energy_squared", {tally.energy_squared()}, "ueV^2", {});
  const std::span cells = tally.cells();
  write_cells(group, cells.first(yields.g.size()), {yields.time_ps.size(), yields.species.size()});
  const std::span reactions = cells.subspan(yields.g.size());
  if (!reactions.empty())
    write_cells(group.createGroup("reactions"), reactions, {reactions.size()});
}

void write_reactions(const H5::Group& group, const std::vector<ReactionYield>& reactions) {
  const auto column = [&]<class Value>(Value ReactionYield::* member) {
    std::vector<Value> values(reactions.size());
    std::ranges::transform(reactions, values.begin(), member);
    return values;
  };
  hdf5::write_texts(group, "equation", column(&ReactionYield::equation));
  hdf5::write(group, "count", column(&ReactionYield::count), "1");
  hdf5::write(group, "g", column(&ReactionYield::g), yield_units);
  hdf5::write(group, "g_stderr", column(&ReactionYield::g_stderr), yield_units);
}

}  // namespace

ResultWriter::ResultWriter(const std::filesystem::path& path,
                           std::vector<std::string> species_names, bool stores_events,
                           bool stores_species)
    : file_(hdf5::create_file(path)), species_names_(std::move(species_names)) {
  const H5::Group tracks = file_.createGroup("tracks");
  tracks_.emplace_back(tracks, "track", type_of<std::int64_t>(), "1");
  tracks_.emplace_back(tracks, "deposited_eV", type_of<double>(), "eV");
  if (stores_events) {
    const H5::Group group = file_.createGroup("events");
    events_ = track_and_position_columns(group);
    events_.emplace_back(group, "state", name_type(state_names), "");
    events_.emplace_back(group, "energy_eV", type_of<float>(), "eV");
    events_.emplace_back(group, "parent", type_of<std::int32_t>(), "1");
  }
  if (stores_species) {
    const H5::Group group = file_.createGroup("species");
    species_ = track_and_position_columns(group);
    species_.emplace_back(group, "species", name_type(species_names_), "");
    species_.emplace_back(group, "repeat", type_of<std::uint32_t>(), "1");
  }
}

ResultWriter::~ResultWriter() { hdf5::abandon(file_); }

void ResultWriter::add_track(const TrackInfo& track) {
  append_row(tracks_, track.label, static_cast<double>(track.deposited_ueV) / 1e6);
}

void ResultWriter::add_events(std::int64_t track, const EventColumns& events) {
  for (std::size_t i = 0; i < events.size(); ++i) {
    append_row(events_, track, events.x_nm[i], events.y_nm[i], events.z_nm[i],
               state_names.at(static_cast<std::size_t>(events.state[i])), events.energy_eV[i],
               events.parent[i]);
  }
}

void ResultWriter::add_species(std::int64_t track, std::uint32_t repeat, const SpeciesBatch& batch,
                               std::size_t history) {
  for (std::size_t i = batch.first[history]; i < batch.first[history + 1]; ++i) {
    append_row(species_, track, batch.x_nm[i], batch.y_nm[i], batch.z_nm[i],
               species_names_[batch.species[i]], repeat);
  }
}

void ResultWriter::write_inputs(const std::string& deck,
                                const std::map<std::string, std::string>& models) {
  hdf5::write_text(file_, "deck", deck);
  const H5::Group group = file_.createGroup("model");
  for (const auto& [stage, text] : models) hdf5::write_text(group, stage, text);
}

void ResultWriter::finish(const Summary& summary, const Tally& tally,
                          const diagnostics::Profile& profile) {
  for (Columns* columns : {&tracks_, &events_, &species_}) {
    for (hdf5::GrowingDataset& column : *columns) column.flush();
    columns->clear();
  }
  write_yields(file_.createGroup("yields"), summary.yields);
  if (!summary.reactions.empty())
    write_reactions(file_.createGroup("reactions"), summary.reactions);
  write_tally(file_.createGroup("tallies"), tally, summary.yields);
  hdf5::write_json(file_.createGroup("digests"), summary.stage_digests);
  write_profile(file_, profile);
  Summary::for_each_scalar(
      summary, [&](const char* name, const auto& value) { set_attribute(file_, name, value); });
  set_attribute(file_, "format", result_format);
  set_attribute(file_, "format_version", result_format_version);
  file_.flush(H5F_SCOPE_GLOBAL);
  file_.close();
}

}  // namespace spur
