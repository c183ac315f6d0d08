// Where one history's molecules live, and the three-level tree over them.
//
// Molecules are sorted along a space-filling curve into chunks of 32 slots; 32 chunks form a group,
// and 32 groups a region. Each knows the box around its molecules, which prunes searches at any
// reach, and its earliest event, which makes the tree the event queue as well. A product takes a
// dead slot nearby, and boxes only grow. Memory is linear: no pair is ever stored.
#pragma once

#include <algorithm>
#include <cstdint>

#include "kernels/chemistry/first_order.hpp"
#include "kernels/math/crew.hpp"

namespace spur::chemistry {

constexpr std::uint32_t chunk_slots = crew_width;
constexpr std::uint32_t group_chunks = crew_width;
constexpr std::uint32_t region_groups = crew_width;
constexpr std::uint32_t filled_chunk_slots = 30;  // the rest is room for products
constexpr std::uint32_t no_slot = 0xffffffff;

struct alignas(32) Molecule {
  Position position_nm;   // at its birth
  std::uint32_t id;       // the first molecules in sorted order, then products as they are born
  std::uint32_t species;  // `no_species` in a dead or empty slot
};

struct alignas(16) Life {
  double birth_ps, death_ps;  // unless it meets a partner first
};

/// A molecule looks only for partners with an id below its `family`: older ones, and not the other
/// products of its reaction. So each pair has one owner, who keeps only its earliest.
struct Plan {
  double lump_ps;
  std::uint32_t family;
  std::uint32_t partner_slot, partner_id;
  float delay_ps;  // from the owner's birth
};

struct Box {
  Position low_nm{no_time_ps, no_time_ps, no_time_ps};  // empty
  Position high_nm{-no_time_ps, -no_time_ps, -no_time_ps};

  SPUR_HOST_DEVICE static Box around(const Box& a, const Box& b) {
    return {{std::min(a.low_nm.x, b.low_nm.x), std::min(a.low_nm.y, b.low_nm.y),
             std::min(a.low_nm.z, b.low_nm.z)},
            {std::max(a.high_nm.x, b.high_nm.x), std::max(a.high_nm.y, b.high_nm.y),
             std::max(a.high_nm.z, b.high_nm.z)}};
  }

  SPUR_HOST_DEVICE bool is_within(float reach_nm, Position point_nm) const {
    const Offset below = separation(point_nm, low_nm);
    const Offset above = separation(high_nm, point_nm);
    const Offset gap_nm{std::max({below.x, above.x, 0.F}), std::max({below.y, above.y, 0.F}),
                        std::max({below.z, above.z, 0.F})};
    return dot(gap_nm, gap_nm) <= reach_nm * reach_nm;
  }
};

struct alignas(16) Due {
  double time_ps = no_time_ps;
  std::uint64_t slot = no_slot;

  SPUR_HOST_DEVICE static Due earlier(const Due& a, const Due& b) {
    return b.time_ps < a.time_ps || (b.time_ps == a.time_ps && b.slot < a.slot) ? b : a;
  }
};

/// One level of the tree.
struct Nodes {
  Box* boxes;
  Due* dues;

  SPUR_HOST_DEVICE Nodes from(std::size_t node) const { return {boxes + node, dues + node}; }
};

/// The arrays of any number of histories. All start uninitialised.
struct ArenaArrays {
  Molecule* molecules;
  Life* lives;
  Plan* plans;
  double* event_ps;
  Nodes chunks = {}, groups = {}, regions = {};
};

/// Where a history's chunks start, given the molecules before it: a closed form, so the device
/// needs no scan. `growth` multiplies the room when a history has run out of it.
struct ArenaLayout {
  std::uint32_t growth = 1;

  SPUR_HOST_DEVICE std::size_t first_chunk(std::size_t history, std::size_t first_row) const {
    return (first_row / filled_chunk_slots + first_row / 1024 + 2 * history) * growth;
  }
  SPUR_HOST_DEVICE std::size_t first_group(std::size_t history, std::size_t first_row) const {
    return first_chunk(history, first_row) / group_chunks + history;
  }
  SPUR_HOST_DEVICE std::size_t first_region(std::size_t history, std::size_t first_row) const {
    return first_group(history, first_row) / region_groups + history;
  }

  /// Lays out a batch in memory from `hold_slots(count)`, which returns ArenaArrays with the slots'
  /// arrays set, and `hold_nodes(count)`.
  template <class HoldSlots, class HoldNodes>
  ArenaArrays arrays(std::size_t histories, std::size_t rows, HoldSlots hold_slots,
                     HoldNodes hold_nodes) const {
    const std::size_t chunks = first_chunk(histories, rows);
    const std::size_t groups = first_group(histories, rows);
    ArenaArrays all = hold_slots(chunks * chunk_slots);
    all.chunks = hold_nodes(chunks + groups + first_region(histories, rows));
    all.groups = all.chunks.from(chunks);
    all.regions = all.groups.from(groups);
    return all;
  }
};

struct Arena : ArenaArrays {
  std::uint32_t first_molecules, chunk_count;

  /// `first` holds each history's first row, then the number of rows.
  SPUR_HOST_DEVICE static Arena of(const ArenaArrays& all, ArenaLayout layout,
                                   const std::uint32_t* first, std::uint32_t history) {
    const std::size_t chunk = layout.first_chunk(history, first[history]);
    const std::size_t group = layout.first_group(history, first[history]);
    const std::size_t slot = chunk * chunk_slots;
    return {
        {all.molecules + slot, all.lives + slot, all.plans + slot, all.event_ps + slot,
         all.chunks.from(chunk), all.groups.from(group),
         all.regions.from(layout.first_region(history, first[history]))},
        first[history + 1] - first[history],
        static_cast<std::uint32_t>(layout.first_chunk(history + 1, first[history + 1]) - chunk)};
  }

  SPUR_HOST_DEVICE static std::uint32_t slot_of_rank(std::uint32_t rank) {
    return rank / filled_chunk_slots * chunk_slots + rank % filled_chunk_slots;
  }

  SPUR_HOST_DEVICE std::uint32_t group_count() const {
    return (chunk_count + group_chunks - 1) / group_chunks;
  }

  SPUR_HOST_DEVICE std::uint32_t region_count() const {
    return (group_count() + region_groups - 1) / region_groups;
  }

  SPUR_HOST_DEVICE std::uint32_t chunks_in(std::uint32_t group) const {
    const std::uint32_t rest = chunk_count - group * group_chunks;
    return rest < group_chunks ? rest : group_chunks;
  }

  template <class Crew>
  SPUR_HOST_DEVICE void requeue_chunk(std::uint32_t chunk) const {
    Due due;
    Crew::each(chunk_slots, [&](std::uint32_t i) {
      const std::uint32_t slot = chunk * chunk_slots + i;
      due = Due::earlier(due, {event_ps[slot], slot});
    });
    due = Crew::all(due, Due::earlier);
    Crew::once([&] { chunks.dues[chunk] = due; });
  }

  template <class Crew>
  SPUR_HOST_DEVICE void requeue_group(std::uint32_t group) const {
    const Due due =
        earliest_of<Crew>(chunks.dues + std::size_t{group} * group_chunks, chunks_in(group));
    Crew::once([&] { groups.dues[group] = due; });
  }

  template <class Crew>
  SPUR_HOST_DEVICE void requeue_region(std::uint32_t region) const {
    const std::uint32_t first = region * region_groups;
    const Due due =
        earliest_of<Crew>(groups.dues + first, std::min(group_count() - first, +region_groups));
    Crew::once([&] { regions.dues[region] = due; });
  }

  template <class Crew>
  SPUR_HOST_DEVICE void queue_all() const {
    for (std::uint32_t i = 0; i < chunk_count; ++i) requeue_chunk<Crew>(i);
    for (std::uint32_t i = 0; i < group_count(); ++i) requeue_group<Crew>(i);
    for (std::uint32_t i = 0; i < region_count(); ++i) requeue_region<Crew>(i);
  }

  /// After a slot's event has changed.
  template <class Crew>
  SPUR_HOST_DEVICE void requeue(std::uint32_t slot) const {
    requeue_chunk<Crew>(slot / chunk_slots);
    const std::uint32_t group = slot / chunk_slots / group_chunks;
    requeue_group<Crew>(group);
    if (region_count() > 1) requeue_region<Crew>(group / region_groups);
  }

  template <class Crew>
  SPUR_HOST_DEVICE Due next_event() const {
    if (region_count() > 1) return earliest_of<Crew>(regions.dues, region_count());
    return earliest_of<Crew>(groups.dues, group_count());
  }

  /// In the chunk of `near_slot` if it has room, or else in the first spare chunk that has; so the
  /// choice does not depend on how many spare chunks there are.
  template <class Crew>
  SPUR_HOST_DEVICE std::uint32_t free_slot(std::uint32_t near_slot) const {
    std::uint32_t spare = (first_molecules + filled_chunk_slots - 1) / filled_chunk_slots;
    for (std::uint32_t chunk = near_slot / chunk_slots; chunk < chunk_count; chunk = spare++) {
      const std::uint32_t free = Crew::mask(chunk_slots, [&](std::uint32_t i) {
        return molecules[chunk * chunk_slots + i].species == no_species;
      });
      if (free != 0) return chunk * chunk_slots + lowest_bit(free);
    }
    return no_slot;
  }

  SPUR_HOST_DEVICE void enclose(std::uint32_t slot, Position position_nm) const {
    const std::uint32_t group = slot / chunk_slots / group_chunks;
    for (Box* box : {&chunks.boxes[slot / chunk_slots], &groups.boxes[group],
                     &regions.boxes[group / region_groups]}) {
      *box = Box::around(*box, {position_nm, position_nm});
    }
  }

 private:
  template <class Crew>
  SPUR_HOST_DEVICE static Due earliest_of(const Due* dues, std::uint32_t count) {
    Due due;
    Crew::each(count, [&](std::uint32_t i) { due = Due::earlier(due, dues[i]); });
    return Crew::all(due, Due::earlier);
  }
};

}  // namespace spur::chemistry
