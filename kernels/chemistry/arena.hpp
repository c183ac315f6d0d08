// Where one history's molecules live, and the two-level tree over them.
//
// Molecules are sorted along a space-filling curve into chunks of 32 slots, and chunks form groups
// of 32. Each chunk and group knows the box around its molecules, which prunes searches at any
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

/// The arrays of any number of histories. All start uninitialised.
struct ArenaArrays {
  Molecule* molecules;
  Life* lives;
  Plan* plans;
  double* event_ps;
  Box *chunk_boxes, *group_boxes;
  Due *chunk_dues, *group_dues;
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
         all.chunk_boxes + chunk, all.group_boxes + group, all.chunk_dues + chunk,
         all.group_dues + group},
        first[history + 1] - first[history],
        static_cast<std::uint32_t>(layout.first_chunk(history + 1, first[history + 1]) - chunk)};
  }

  SPUR_HOST_DEVICE static std::uint32_t slot_of_rank(std::uint32_t rank) {
    return rank / filled_chunk_slots * chunk_slots + rank % filled_chunk_slots;
  }

  SPUR_HOST_DEVICE std::uint32_t group_count() const {
    return (chunk_count + group_chunks - 1) / group_chunks;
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
    Crew::once([&] { chunk_dues[chunk] = due; });
  }

  template <class Crew>
  SPUR_HOST_DEVICE void requeue_group(std::uint32_t group) const {
    const Due due =
        earliest_of<Crew>(chunk_dues + std::size_t{group} * group_chunks, chunks_in(group));
    Crew::once([&] { group_dues[group] = due; });
  }

  /// After a slot's event has changed.
  template <class Crew>
  SPUR_HOST_DEVICE void requeue(std::uint32_t slot) const {
    requeue_chunk<Crew>(slot / chunk_slots);
    requeue_group<Crew>(slot / chunk_slots / group_chunks);
  }

  template <class Crew>
  SPUR_HOST_DEVICE Due next_event() const {
    return earliest_of<Crew>(group_dues, group_count());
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
    for (Box* box :
         {&chunk_boxes[slot / chunk_slots], &group_boxes[slot / chunk_slots / group_chunks]}) {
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
