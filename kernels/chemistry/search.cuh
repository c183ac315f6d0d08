// Finds the edges of a window's new molecules. Part of cuda_stage.cu.
#pragma once

#include "kernels/chemistry/pass.cuh"

namespace spur::chemistry {
namespace {

constexpr std::uint32_t search_threads = 4 * warp_size;

/// A warp tries up to 32 new molecules, the sources, with every molecule of the window, whatever
/// its fate. Pairs in reach queue up, so that the filter runs with all lanes full.
class WarpSearch {
 public:
  static constexpr std::uint32_t passed_per_reservation = 2 * warp_size;

  struct Queues {
    std::array<RoundedMolecule, warp_size> sources;
    Box around_sources;  // here and not in registers, of which the filter needs many
    std::array<SlotPair, std::size_t{2} * warp_size>
        in_reach;  // a source's lane, and a target's slot
    std::array<SlotPair, passed_per_reservation + warp_size> passed;
  };

  __device__ WarpSearch(const Parameters& model, const WindowView& window, const Pass& pass,
                        Queues& shared)
      : model_(model), window_(window), pass_(pass), queues_(shared) {}

  __device__ void search_from(std::uint32_t leaf) {
    const std::uint32_t history = window_.history_of(leaf);
    key_ = window_.histories[history].key;
    LeafRange targets = window_.leaves_of(history);
    std::uint32_t first = leaf * leaf_slots;
    std::uint32_t end = first + leaf_slots;
    if (pass_.is_first) {
      targets.end = leaf + 1;
    } else {
      first = window_.product_slot(leaf) + window_.leaf_products[leaf].searched;
      end = window_.product_slot(leaf) + window_.product_count(leaf);
    }
    for (first_source_ = first; first_source_ < end; first_source_ += warp_size)
      search(end, targets);
  }

  __device__ void finish() {
    hand_over();
    if (Warp::lane() == 0 && filtered_ > 0) atomicAdd(&pass_.counters->pairs_filtered, filtered_);
  }

 private:
  __device__ void search(std::uint32_t end, LeafRange targets) {
    const std::uint32_t slot = first_source_ + Warp::lane();
    const RoundedMolecule source = slot < end ? window_.rounded[slot] : RoundedMolecule::none();
    const std::uint32_t kinds = kind_count(model_);
    const float reach_nm2 = source.exists() ? window_.reaches_nm2[kinds * kinds + source.kind] : -1;
    const Box all =
        Warp::reduce(reach_nm2 >= 0 ? Box::of(source.place_nm()) : Box::empty(), Box::around);
    const float most_nm2 = Warp::reduce(reach_nm2 >= 0 ? reach_nm2 : -1, larger);
    queues_.sources[Warp::lane()] = source;
    if (Warp::lane() == 0) queues_.around_sources = all;
    pass_on(source.exists() && source.life.may_end_by(window_.end_ps), {slot, slot});

    const auto visit = [&](std::uint32_t leaf) {
      const Box own = Box::of(queues_.sources[Warp::lane()].place_nm());
      const bool is_near = own.gap_nm2(window_.tree.box(leaf)) <= reach_nm2;
      const std::uint32_t sources = __ballot_sync(all_lanes, is_near ? 1 : 0);
      if (sources != 0) try_leaf(leaf, sources);
    };
    window_.tree.for_each_near<Warp>(targets, queues_.around_sources, most_nm2, visit);
    if (in_reach_ > 0) filter_some();
    Warp::sync();
  }

  __device__ void try_leaf(std::uint32_t leaf, std::uint32_t sources) {
    const LeafProducts products = pass_.is_first ? LeafProducts{} : window_.leaf_products[leaf];
    const std::uint32_t count = leaf_slots + std::min(products.taken, window_.product_room);
    SPUR_KEEP_LOOP
    for (std::uint32_t first = 0; first < count; first += warp_size) {
      const std::uint32_t i = first + Warp::lane();
      const std::uint32_t slot = window_.slot_in(leaf, i);
      const bool is_new = pass_.is_first || i >= leaf_slots + products.searched;
      // Of two new molecules, the one in the later slot tries the pair.
      const int first_lane = is_new ? static_cast<int>(slot + 1 - first_source_) : 0;
      const RoundedMolecule target = i < count ? window_.rounded[slot] : RoundedMolecule::none();
      queue_pairs(in_reach_of(target, sources) & lanes_from(first_lane), slot);
    }
  }

  /// For any number: this shift stops at 32.
  __device__ static std::uint32_t lanes_from(int first) {
    return __funnelshift_lc(0, all_lanes, static_cast<std::uint32_t>(std::max(first, 0)));
  }

  /// Those of `sources` that reach this lane's target. Few do, so queueing is kept out of the loop.
  __device__ std::uint32_t in_reach_of(const RoundedMolecule& target, std::uint32_t sources) const {
    const Offset place_nm = target.place_nm();
    std::uint32_t near = 0;
    constexpr std::uint32_t together = 4;
    constexpr std::uint32_t some_lanes = (1 << together) - 1;
    SPUR_UNROLL
    for (std::uint32_t first = 0; first < warp_size; first += together) {
      if ((sources >> first & some_lanes) == 0) continue;
      SPUR_UNROLL
      for (std::uint32_t lane = first; lane < first + together; ++lane) {
        const RoundedMolecule source = queues_.sources[lane];
        const std::uint32_t entry = source.kind * kind_count(model_) + target.kind;
        const float reach_nm2 = __ldg(&window_.reaches_nm2[entry]);
        if (least_distance_nm2(place_nm, source.place_nm()) <= reach_nm2) near |= 1U << lane;
      }
    }
    return near & sources;
  }

  __device__ void queue_pairs(std::uint32_t sources, std::uint32_t slot) {
    SPUR_KEEP_LOOP
    while (const std::uint32_t lanes = __ballot_sync(all_lanes, sources != 0 ? 1 : 0)) {
      if (sources != 0)
        queues_.in_reach[in_reach_ + rank_in(lanes, Warp::lane())] = {lowest_bit(sources), slot};
      sources &= sources - 1;
      in_reach_ += count_bits(lanes);
      if (in_reach_ >= warp_size) filter_some();
    }
  }

  __device__ void filter_some() {
    const std::uint32_t count = std::min(in_reach_, +warp_size);
    in_reach_ -= count;
    filtered_ += count;
    Warp::sync();
    const SlotPair pair = queues_.in_reach[in_reach_ + std::min(Warp::lane(), count - 1)];
    const RoundedMolecule source = queues_.sources[pair.first];
    const RoundedMolecule target = window_.rounded[pair.second];
    const PairBounds bounds = window_.bounds[source.kind * kind_count(model_) + target.kind];
    const bool passes = may_react(rounded_pair(source, target), bounds, model_.most_sigmas,
                                  static_cast<float>(window_.end_ps),
                                  Draws{key_, source.id + target.id}(Purpose::encounter));
    pass_on(passes && Warp::lane() < count, {first_source_ + pair.first, pair.second});
  }

  __device__ void pass_on(bool passes, SlotPair pair) {
    const std::uint32_t lanes = __ballot_sync(all_lanes, passes ? 1 : 0);
    if (passes) queues_.passed[passed_ + rank_in(lanes, Warp::lane())] = pair;
    passed_ += count_bits(lanes);
    Warp::sync();
    if (passed_ >= passed_per_reservation) hand_over();
  }

  __device__ void hand_over() {
    std::uint32_t start = 0;
    if (Warp::lane() == 0 && passed_ > 0) start = count_towards(pass_.counters->pairs, passed_);
    start = __shfl_sync(all_lanes, start, 0);
    Warp::for_each(passed_, [&](std::uint32_t i) {
      if (start + i < window_.pair_room) window_.pairs[start + i] = queues_.passed[i];
    });
    passed_ = 0;
    Warp::sync();
  }

  /// A count that passes any list's room is held there, before it can wrap.
  __device__ static std::uint32_t count_towards(Counter& length, std::uint32_t added) {
    const std::uint32_t start = atomicAdd(&length.value, added);
    if (start > most_list_entries) atomicSub(&length.value, added);
    return start;
  }

  const Parameters& model_;
  const WindowView& window_;
  const Pass& pass_;
  Queues& queues_;
  RandomKey key_{};
  std::uint32_t first_source_ = 0, in_reach_ = 0, passed_ = 0, filtered_ = 0;
};

__global__ SPUR_RESIDENT_BLOCKS(search_threads, 8) void search_pairs(Parameters model,
                                                                     WindowView window, Pass pass) {
  __shared__ std::array<WarpSearch::Queues, search_threads / warp_size> queues;
  WarpSearch search(model, window, pass, queues[threadIdx.x / warp_size]);
  for_each_by_warp(pass.leaves_to_search, [&](std::uint32_t i) {
    search.search_from(pass.is_first ? i : window.leaves_to_search[i]);
  });
  search.finish();
}

__global__ void time_pairs(ModelView model, WindowView window, Pass pass) {
  for_each_in_grid(pass.is_first ? 0 : pass.leaves_to_search, [&](std::uint32_t i) {
    const std::uint32_t leaf = window.leaves_to_search[i];
    window.leaf_products[leaf].searched = window.product_count(leaf);
  });
  if (pass.counters->pairs.value > window.pair_room) return;

  auto edges = block_list<Edge, default_block_threads>(
      pass.counters->edges, [&](std::uint32_t added, Edge edge) {
        const std::uint32_t index = pass.edges_before + added;
        if (index >= window.edge_room) return;
        edge.next_of_owner = atomicExch(&window.states[edge.owner].first_edge, index);
        if (edge.partner != edge.owner)
          edge.next_of_partner = atomicExch(&window.states[edge.partner].first_edge, index);
        window.edges[index] = edge;
      });
  const auto time_pair = [&](std::uint32_t i) {
    const SlotPair pair = window.pairs[i];
    const Molecule a = window.molecule(pair.first);
    const Molecule b = window.molecule(pair.second);
    const bool a_owns = owns(a, b);
    const Molecule owner = a_owns ? a : b;
    const Molecule partner = a_owns ? b : a;
    const Meeting meeting = time_meeting(model, window.histories[a.history].key, owner, partner);
    const float last_ps = smaller(a.rounded_death_ps, b.rounded_death_ps);
    if (meeting.time_ps > window.end_ps || static_cast<float>(meeting.time_ps) > last_ps) return;
    edges.push({meeting.time_ps, a_owns ? pair.first : pair.second,
                a_owns ? pair.second : pair.first, no_edge, no_edge, meeting.delay_ps,
                Edge::unspawned});
  };
  for_each_in_tiles(pass.counters->pairs.value, time_pair, [&] { edges.flush(); });
}

}  // namespace
}  // namespace spur::chemistry
