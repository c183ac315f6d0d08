// Finds a molecule's next event: its earliest pair reaction, or else its first-order death.
//
// A pair's time follows from the two ids, so it can be worked out again when a partner has gone.
// Diffusion steps are bounded, so a pair that cannot beat the best time so far is skipped exactly,
// and the order of the search has no effect on its outcome.
#pragma once

#include "kernels/chemistry/arena.hpp"
#include "kernels/chemistry/pair.hpp"

namespace spur::chemistry {

SPUR_HOST_DEVICE inline Draws pair_draws(RandomKey key, std::uint32_t owner_id,
                                         std::uint32_t partner_id) {
  return {key, std::uint64_t{owner_id} << 32 | partner_id};
}

template <class Crew>
class PartnerSearch {
 public:
  SPUR_HOST_DEVICE PartnerSearch(const ModelView& model, const Arena& arena, RandomKey key,
                                 std::uint32_t slot)
      : model_(model),
        arena_(arena),
        key_(key),
        slot_(slot),
        owner_(arena.molecules[slot]),
        life_(arena.lives[slot]),
        family_(arena.plans[slot].family),
        partners_(model.species[owner_.species].partners) {}

  /// Writes the slot's event and plan. The caller requeues it.
  SPUR_HOST_DEVICE void run() {
    const double last_ps = std::min(life_.death_ps, model_.end_time_ps);
    best_ =
        ranked(margin * static_cast<float>(last_ps - life_.birth_ps) + contact_time_ps, no_slot);
    if (partners_ != 0) search_tree();

    const float delay_ps = best_delay_ps();
    const std::uint32_t partner = low_word(best_);
    const bool meets = partner != no_slot && life_.birth_ps + delay_ps < life_.death_ps;
    Crew::once([&] {
      Plan& plan = arena_.plans[slot_];
      plan.partner_slot = meets ? partner : no_slot;
      plan.partner_id = meets ? arena_.molecules[partner].id : 0;
      plan.delay_ps = delay_ps;
      arena_.event_ps[slot_] = meets ? life_.birth_ps + delay_ps : life_.death_ps;
    });
  }

 private:
  static constexpr float margin = 1.001F;  // on every bound, for rounding

  /// Orders by delay, then by slot.
  SPUR_HOST_DEVICE static std::uint64_t ranked(float delay_ps, std::uint32_t slot) {
    return std::uint64_t{portable::bit_cast<std::uint32_t>(delay_ps)} << 32 | slot;
  }

  SPUR_HOST_DEVICE float best_delay_ps() const {
    return portable::bit_cast<float>(high_word(best_));
  }

  /// How far a partner can have been born, and still react in time.
  SPUR_HOST_DEVICE float reach_nm(float core_nm, float pair_diffusion, float time_ps,
                                  float drift_sigma_nm) const {
    return margin * (core_nm + model_.most_sigmas *
                                   (diffusion_sigma_nm(pair_diffusion, time_ps) + drift_sigma_nm));
  }

  SPUR_HOST_DEVICE void tighten_reach() {
    const SpeciesRule& rule = model_.species[owner_.species];
    const float fastest = rule.partner_diffusion_nm2_per_ps;
    reach_nm_ =
        reach_nm(rule.core_nm, rule.diffusion_nm2_per_ps + fastest, best_delay_ps(),
                 diffusion_sigma_nm(fastest, static_cast<float>(life_.birth_ps - start_time_ps)));
  }

  /// Its own chunk and group come first: a near partner, found early, shortens the reach.
  SPUR_HOST_DEVICE void search_tree() {
    const std::uint32_t own_chunk = slot_ / chunk_slots;
    const std::uint32_t own_group = own_chunk / group_chunks;
    // The first molecules lie in order of id, so theirs are all in earlier slots.
    const std::uint32_t end_chunk =
        owner_.id < arena_.first_molecules ? own_chunk + 1 : arena_.chunk_count;
    const std::uint32_t end_group = (end_chunk + group_chunks - 1) / group_chunks;
    tighten_reach();

    std::uint32_t groups = 0;  // still to visit, of the 32 before `next_groups`
    std::uint32_t next_groups = 0;
    for (std::uint32_t group = own_group;;) {
      search_group(group, own_chunk, end_chunk);
      for (; groups == 0; next_groups += crew_width) {
        if (next_groups >= end_group) return;
        const Box& region = arena_.regions.boxes[next_groups / region_groups];
        if (!region.is_within(reach_nm_, owner_.position_nm)) continue;
        groups = Crew::mask(std::min(end_group - next_groups, +crew_width), [&](std::uint32_t i) {
          return next_groups + i != own_group &&
                 arena_.groups.boxes[next_groups + i].is_within(reach_nm_, owner_.position_nm);
        });
      }
      group = next_groups - crew_width + lowest_bit(groups);
      groups &= groups - 1;
    }
  }

  SPUR_HOST_DEVICE void search_group(std::uint32_t group, std::uint32_t own_chunk,
                                     std::uint32_t end_chunk) {
    const std::uint32_t first = group * group_chunks;
    const auto in_reach = [&](std::uint32_t i) {
      return arena_.chunks.boxes[first + i].is_within(reach_nm_, owner_.position_nm);
    };
    const std::uint32_t count = std::min(end_chunk - first, +group_chunks);
    std::uint32_t chunks = Crew::mask(count, in_reach);
    const std::uint32_t own_bit = own_chunk - first < count ? 1U << (own_chunk - first) : 0;
    while (chunks != 0) {
      const std::uint32_t i = lowest_bit((chunks & own_bit) != 0 ? own_bit : chunks);
      chunks &= ~(1U << i);
      if (!search_chunk(first + i)) continue;
      tighten_reach();
      chunks =
          Crew::mask(count, [&](std::uint32_t j) { return (chunks >> j & 1) != 0 && in_reach(j); });
    }
  }

  /// True if it holds a better partner.
  SPUR_HOST_DEVICE bool search_chunk(std::uint32_t chunk) {
    std::uint64_t best = best_;
    Crew::each(chunk_slots, [&](std::uint32_t i) {
      const std::uint32_t slot = chunk * chunk_slots + i;
      best = std::min(best, ranked(delay_with_ps(slot), slot));
    });
    if (Crew::none(best < best_)) return false;
    best_ = Crew::all(best, [](std::uint64_t a, std::uint64_t b) { return std::min(a, b); });
    return true;
  }

  SPUR_HOST_DEVICE float delay_with_ps(std::uint32_t slot) const {
    const Molecule partner = arena_.molecules[slot];
    if (partner.species == no_species || partner.id >= family_ ||
        (partners_ >> partner.species & 1) == 0) {
      return never_ps;
    }
    const Offset apart_nm = separation(owner_.position_nm, partner.position_nm);
    const float distance_nm2 = dot(apart_nm, apart_nm);
    if (distance_nm2 > reach_nm_ * reach_nm_) return never_ps;

    const PairRule& rule = model_.pair(owner_.species, partner.species);
    const Life life = arena_.lives[slot];
    const float time_ps =
        std::min(best_delay_ps(), static_cast<float>(life.death_ps - life_.birth_ps) + 1);
    const float pair_reach_nm = reach_nm(rule.core_nm, rule.diffusion_nm2_per_ps, time_ps, 0);
    const Draws pair = pair_draws(key_, owner_.id, partner.id);
    float distance_nm = std::sqrt(distance_nm2);
    if (const auto age_ps = static_cast<float>(life_.birth_ps - life.birth_ps); age_ps > 0) {
      const float sigma_nm =
          diffusion_sigma_nm(model_.species[partner.species].diffusion_nm2_per_ps, age_ps);
      if (distance_nm > pair_reach_nm + margin * model_.most_sigmas * sigma_nm) return never_ps;
      const Drift drift{sigma_nm, pair(Purpose::partner_diffusion)};
      if (drift.least_distance_nm2() > pair_reach_nm * pair_reach_nm) return never_ps;
      distance_nm = drift.distance_nm(distance_nm, model_.most_sigmas);
    }
    if (distance_nm > pair_reach_nm) return never_ps;

    const float delay_ps =
        reaction_delay_ps(rule, distance_nm, model_.most_sigmas, pair(Purpose::encounter));
    return life_.birth_ps + delay_ps < life.death_ps ? delay_ps : never_ps;
  }

  const ModelView& model_;
  const Arena& arena_;
  RandomKey key_;
  std::uint32_t slot_;
  Molecule owner_;
  Life life_;
  std::uint32_t family_;
  std::uint64_t partners_;
  std::uint64_t best_ = 0;
  float reach_nm_ = 0;
};

/// For the first molecule of this rank, if it can react at all.
SPUR_HOST_DEVICE inline void plan_first_event(const ModelView& model, const Arena& arena,
                                              RandomKey key, std::uint32_t rank) {
  const std::uint32_t slot = Arena::slot_of_rank(rank);
  if (arena.molecules[slot].species != no_species)
    PartnerSearch<Solo>(model, arena, key, slot).run();
}

}  // namespace spur::chemistry
