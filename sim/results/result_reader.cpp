#include "sim/results/result_reader.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/results/hdf5.hpp"
#include "sim/results/result_format.hpp"
#include "sim/text/line_reader.hpp"

namespace spur {
namespace {

using hdf5::attribute;

void check_format(const H5::H5File& file, const Location& where) {
  if (!file.attrExists("format") || attribute<std::string>(file, "format") != result_format) {
    throw InputError(where, "this HDF5 file is not a Spur result", "Name a file from spur run.");
  }
  const auto version = attribute<std::int64_t>(file, "format_version");
  if (version > result_format_version) {
    throw InputError(where,
                     fmt::format("its format version is {}, and this Spur reads up to {}", version,
                                 result_format_version),
                     "Use a newer Spur.");
  }
}

Yields read_yields(const H5::Group& group) {
  Yields yields{hdf5::read<double>(group, "time_ps"), hdf5::read_texts(group, "species"),
                hdf5::read<double>(group, "g"), hdf5::read<double>(group, "g_stderr")};
  const auto basis = attribute<std::string>(group.openDataSet("g_stderr"), "basis");
  const auto* known = std::ranges::find(error_basis_names, basis);
  const std::size_t cells = yields.time_ps.size() * yields.species.size();
  if (known == error_basis_names.end() || cells == 0 || yields.g.size() != cells ||
      yields.g_stderr.size() != cells) {
    throw H5::DataSetIException("read_yields", "/yields is inconsistent");
  }
  yields.error_basis = static_cast<ErrorBasis>(known - error_basis_names.begin());
  return yields;
}

std::vector<ReactionYield> read_reactions(const H5::Group& group) {
  const auto equations = hdf5::read_texts(group, "equation");
  const auto counts = hdf5::read<std::uint64_t>(group, "count");
  const auto g = hdf5::read<double>(group, "g");
  const auto g_stderr = hdf5::read<double>(group, "g_stderr");
  if (counts.size() != equations.size() || g.size() != equations.size() ||
      g_stderr.size() != g.size()) {
    throw H5::DataSetIException("read_reactions", "/reactions is inconsistent");
  }
  std::vector<ReactionYield> reactions(equations.size());
  for (std::size_t i = 0; i < reactions.size(); ++i)
    reactions[i] = {equations[i], counts[i], g[i], g_stderr[i]};
  return reactions;
}

}  // namespace

Summary read_summary(const std::filesystem::path& path) {
  open_input(path);
  const Location where{path.string()};
  try {
    const H5::H5File file = hdf5::open_file(path);
    check_format(file, where);
    Summary summary;
    Summary::for_each_scalar(summary, [&]<class Value>(const char* name, Value& value) {
      value = attribute<Value>(file, name);
    });
    const H5::Group digests = file.openGroup("digests");
    for (int i = 0; i < digests.getNumAttrs(); ++i) {
      const std::string stage = digests.openAttribute(static_cast<unsigned>(i)).getName();
      summary.stage_digests[stage] = attribute<std::string>(digests, stage);
    }
    summary.yields = read_yields(file.openGroup("yields"));
    if (file.nameExists("reactions"))
      summary.reactions = read_reactions(file.openGroup("reactions"));
    return summary;
  } catch (const H5::Exception&) {
    throw InputError(where, "this is not a Spur result, or it is damaged",
                     "Name a whole file from spur run.");
  }
}

}  // namespace spur
