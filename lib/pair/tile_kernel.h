#pragma once

#include "lib/force/add_sums.h"
#include "lib/neighbor/tile_list.h"
#include "lib/pair/potential_view.h"

namespace tessera {

// Counts the tiles that may be in range on this step: those whose gap the atoms' motion may have
// closed. In each group of `cluster_size` lanes, `atom` must cover all the cluster's atoms.
template <class Slots>
TESSERA_DEVICE int unpruned_tiles(Thread thread, const TileList::View& list, const Slots& slots,
                                  const TileWork& work, int atom) {
  const float gap = load(list.tile_gap + work.first_tile + min<int>(thread.lane(), work.tiles - 1));
  const float moved = warp_max<cluster_size>(thread, load(slots.displacement + atom)) +
                      bit_cast<float>(load(&slots.state->largest_displacement));
  const float closed = (list.cutoff + moved) * load(&slots.state->box_shrinkage) - list.cutoff;
  return count_bits(thread.ballot(thread.lane() < work.tiles && gap <= closed));
}

template <class Real>
struct AtomTallies {
  Real energy;
  Tensor<Real> virial;

  TESSERA_DEVICE AtomTallies operator+(const AtomTallies& b) const {
    return {energy + b.energy, virial + b.virial};
  }
};

// The pair kernel on tile lists. A block is one warp and takes one piece of a cluster's list. For
// each tile a lane holds one slot and loops over the cluster's 8 atoms, so the loop has no shuffle:
// the slot's force leaves in one atomic, and the cluster's forces are summed once, at the end.
//
// Coordinates are relative to an atom of the cluster. They are small, so the virial can be summed
// over atoms and slots instead of pairs without losing digits.
template <class Potential, TallyLevel tally>
struct TilePairs {
  using Real = typename Potential::Real;
  static constexpr int block_size = warp_size;
  // In float, 128 registers hold the 24 force sums and let the eight pairs overlap without spills.
  static constexpr int resident_blocks =
      tally == TallyLevel::per_atom ? 8 : (std::is_same_v<Real, float> ? 16 : 12);

  struct Shared {
    Vec4<Real> atom[cluster_size];  // position, and charge times the Coulomb constant
    int row[cluster_size];
  };

  struct Totals {
    Vec3<Real> force[cluster_size];
    AtomTallies<Real> share[cluster_size];
    Sums<Real> sums;
  };

  struct Slot {
    int index;
    PairAtom<Real> atom;
    SlotInfo info;
  };

  Potential potential;
  TileList::View list;
  PairAtoms::View<Real> slots;
  Vec4<Real>* force;
  Outputs outputs;

  // Only the variants with energy apply hybrid/scaled's factor, which spares plain steps the cost.
  TESSERA_DEVICE Vec3<Real> scaled(Vec3<Real> push) const {
    return tally >= TallyLevel::energy ? push * potential.force_scale : push;
  }

  TESSERA_DEVICE Slot fetch(int index) const {
    const int valid = max(index, 0);
    return {index, load(slots.atoms + valid), load(slots.info + valid)};
  }

  template <bool masked>
  TESSERA_DEVICE void add_tile(const Shared& cluster, const PairAtom<Real>& anchor,
                               const Slot& slot, std::uint32_t mask, Totals& total) const {
    Vec3<Real> position = slot.atom.relative_to(anchor, slots.resolution);
    if (slot.index == no_slot) position.x = -potential.far;

    Vec3<Real> slot_force{};
    AtomTallies<Real> slot_share{};
#pragma unroll
    for (int k = 0; k < cluster_size; ++k) {
      const Vec4<Real> atom = cluster.atom[k];
      const Vec3<Real> d = atom.xyz - position;
      const Real charge_product = atom.w * slot.atom.charge;
      const PairResult<Real> pair =
          masked ? potential.of_kind(pair_kind(mask, k), norm_sq(d), cluster.row[k], slot.info.type,
                                     charge_product)
                 : potential.plain(norm_sq(d), cluster.row[k], slot.info.type, charge_product);
      total.force[k] += d * pair.force_over_r;
      slot_force += d * -pair.force_over_r;
      if constexpr (tally >= TallyLevel::energy) {
        total.sums.energy += pair.vdw_energy;
        total.sums.coulomb_energy += pair.coulomb_energy;
      }
      if constexpr (tally == TallyLevel::per_atom) {
        const AtomTallies<Real> half{(pair.vdw_energy + pair.coulomb_energy) / 2,
                                     outer(d, d * (pair.force_over_r / 2))};
        total.share[k] = total.share[k] + half;
        slot_share = slot_share + half;
      }
    }

    if constexpr (tally >= TallyLevel::virial) total.sums.virial += outer(position, slot_force);
    if (slot.index == no_slot) return;
    atomic_add(force + slot.info.source, scaled(slot_force));
    if constexpr (tally == TallyLevel::per_atom) {
      add_atom_sums(outputs.atom_sums + slot.info.source, slot_share.energy, slot_share.virial,
                    outputs.scale);
    }
  }

  TESSERA_DEVICE void operator()(Thread thread, Shared& cluster) const {
    const TileWork work = load(list.work + thread.block());
    if (work.tiles == 0 || !outputs.covers(work.near_ghosts)) return;
    const int lane = thread.lane();
    const int member = lane % cluster_size;
    const int* entries = list.slots + static_cast<std::size_t>(work.first_tile) * tile_size + lane;
    const auto entry = [&](int tile) {
      return load(entries + min(tile, work.tiles - 1) * tile_size);
    };
    const int first_entry = entry(0);
    int next_entry = entry(1);

    const Slot own = fetch(work.first_atom + min<int>(member, work.atoms - 1));
    const int tiles = unpruned_tiles(thread, list, slots, work, own.index);
    if (tiles == 0) return;
    Slot slot = fetch(first_entry);
    const PairAtom<Real> anchor = thread.shuffle(own.atom, cluster_size / 2);
    if (lane < cluster_size) {
      Vec3<Real> position = own.atom.relative_to(anchor, slots.resolution);
      if (member >= work.atoms) position.x = potential.far;
      cluster.atom[member] = {position, own.atom.charge * potential.coulomb_constant};
      cluster.row[member] = own.info.type * potential.types;
    }
    thread.sync_warp();

    // The next tile's slots, and the indices of the one after, load while this one is computed.
    Totals total{};
    int tile = 0;
    const auto advance = [&] {
      const Slot current = slot;
      slot = fetch(next_entry);
      next_entry = entry(tile + 2);
      return current;
    };
    const std::uint32_t* masks =
        list.masks + static_cast<std::size_t>(work.first_masked_tile) * tile_size + lane;
#pragma unroll 1
    for (; tile < work.masked_tiles; ++tile) {
      add_tile<true>(cluster, anchor, advance(), load(masks + tile * tile_size), total);
    }
#pragma unroll 1
    for (; tile < tiles; ++tile) add_tile<false>(cluster, anchor, advance(), 0, total);

    constexpr int lanes_per_atom = warp_size / cluster_size;
    const int summed = lane / lanes_per_atom;
    const bool writes = lane % lanes_per_atom == 0 && summed < work.atoms;
    const Vec3<Real> atom_force = warp_sum_each(thread, total.force);
    if (writes) {
      atomic_add(force + work.first_atom + summed, scaled(atom_force));
      total.sums.virial += outer(cluster.atom[summed].xyz, atom_force);
    }
    if constexpr (tally >= TallyLevel::virial)
      add_sums(thread, outputs.accumulator, total.sums, outputs.scale);
    if constexpr (tally == TallyLevel::per_atom) {
      const AtomTallies<Real> share = warp_sum_each(thread, total.share);
      if (writes) {
        add_atom_sums(outputs.atom_sums + work.first_atom + summed, share.energy, share.virial,
                      outputs.scale);
      }
    }
  }
};

}  // namespace tessera
