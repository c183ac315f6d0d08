#include "sim/models/first_order_channels.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <functional>

namespace spur {
namespace {

using chemistry::no_reaction;
using chemistry::no_species;

// After this many relaxation times, the two forms are at equilibrium within 5e-5.
constexpr double relaxations_before_lumping = 10;
// Lumping assumes that exchange is much faster than any other loss; its rates err by this share.
constexpr double largest_loss_share = 0.02;

struct RatedChannel {
  chemistry::Channel channel;
  double rate_per_ps;
  SpeciesId turns_into;  // if it is an exchange
};

using Channels = std::vector<RatedChannel>;

/// The species that a molecule becomes by only giving a proton to the water, or taking one.
SpeciesId exchanged_form(const FirstOrderReaction& rated, const chemistry::Reaction& reaction,
                         const SpeciesList& species) {
  const auto is_water_ion = [](std::string_view name) { return name == "H3O+" || name == "OH-"; };
  if (is_water_ion(species.names()[reaction.reactants[0]])) return no_species;
  if (!rated.solute.empty() && !is_water_ion(rated.solute)) return no_species;
  SpeciesId form = no_species;
  std::size_t ions = rated.solute.empty() ? 0 : 1;
  for (const SpeciesId product : std::span(reaction.products).first(reaction.product_count)) {
    if (is_water_ion(species.names()[product])) {
      ++ions;
    } else {
      form = product;
    }
  }
  const bool has_one_other = reaction.product_count == (rated.solute.empty() ? 2 : 1);
  return ions == 1 && has_one_other ? form : no_species;
}

template <class Test>
double rate_where(const Channels& channels, Test test) {
  double rate_per_ps = 0;
  for (const RatedChannel& channel : channels)
    rate_per_ps += test(channel) ? channel.rate_per_ps : 0;
  return rate_per_ps;
}

double total_rate(const Channels& channels) {
  return rate_where(channels, [](const RatedChannel&) { return true; });
}

chemistry::ChannelSet append(const Channels& channels, chemistry::Model& model) {
  const chemistry::ChannelSet set{total_rate(channels),
                                  static_cast<std::uint32_t>(model.channels.size()),
                                  static_cast<std::uint32_t>(channels.size())};
  double cumulative = 0;
  for (const RatedChannel& rated : channels) {
    cumulative += rated.rate_per_ps / set.rate_per_ps;
    model.channels.push_back(rated.channel);
    model.channels.back().cumulative_probability = static_cast<float>(cumulative);
  }
  return set;
}

void lump_if_fast(std::array<SpeciesId, 2> forms, const std::vector<Channels>& channels,
                  const SpeciesList& species, ChemistryModel& built) {
  chemistry::Model& model = built.physics;
  std::array<double, 2> exchange_per_ps{};
  double fastest_loss_per_ps = 0;
  for (const std::size_t i : {0U, 1U}) {
    const auto is_exchange = [&](const RatedChannel& c) { return c.turns_into == forms.at(1 - i); };
    exchange_per_ps.at(i) = rate_where(channels[forms.at(i)], is_exchange);
    fastest_loss_per_ps =
        std::max(fastest_loss_per_ps, rate_where(channels[forms.at(i)], std::not_fn(is_exchange)));
    if (exchange_per_ps.at(i) == 0 || model.species[forms.at(i)].conjugate != no_species) return;
  }
  const double relaxation_per_ps = exchange_per_ps[0] + exchange_per_ps[1];
  const double lump_after_ps = relaxations_before_lumping / relaxation_per_ps;
  if (fastest_loss_per_ps > largest_loss_share * relaxation_per_ps ||
      lump_after_ps >= model.parameters.end_time_ps)
    return;

  for (const std::size_t i : {0U, 1U}) {
    const SpeciesId own = forms.at(i);
    const SpeciesId other = forms.at(1 - i);
    const auto exchange = static_cast<chemistry::ReactionId>(model.reactions.size());
    model.reactions.push_back({{own, no_species}, {other}, 1});
    built.equations.push_back(
        fmt::format("{} -> {} (lumped)", species.names()[own], species.names()[other]));

    Channels mixed;
    for (const SpeciesId form : {own, other}) {
      const double share = exchange_per_ps.at(form == own ? 1 - i : i) / relaxation_per_ps;
      for (RatedChannel rated : channels[form]) {
        if (rated.turns_into == own || rated.turns_into == other) continue;
        rated.rate_per_ps *= share;
        rated.channel.exchange = form == own ? no_reaction : exchange;
        mixed.push_back(rated);
      }
    }
    chemistry::SpeciesRule& rule = model.species[own];
    rule.conjugate = other;
    rule.lump_after_ps = lump_after_ps;
    rule.lumped_channels = append(mixed, model);
  }
}

}  // namespace

void add_first_order_channels(const std::vector<FirstOrderReaction>& reactions,
                              const SpeciesList& species, ChemistryModel& built) {
  chemistry::Model& model = built.physics;
  std::vector<Channels> channels(model.species.size());
  for (const FirstOrderReaction& rated : reactions) {
    const chemistry::Reaction& reaction = model.reactions[rated.id];
    channels[reaction.reactants[0]].push_back(
        {{.reaction = rated.id}, rated.rate_per_ps, exchanged_form(rated, reaction, species)});
  }
  for (std::size_t a = 0; a < channels.size(); ++a) {
    model.species[a].channels = append(channels[a], model);
    for (std::size_t b = a + 1; b < channels.size(); ++b) {
      lump_if_fast({static_cast<SpeciesId>(a), static_cast<SpeciesId>(b)}, channels, species,
                   built);
    }
  }
}

}  // namespace spur
