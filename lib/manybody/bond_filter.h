#pragma once

#include "lib/manybody/bond_list.h"

namespace tessera {

// Filters a per-atom list down to the bonds. An atom has 1 to 32 lanes, which share its neighbours
// and agree on the bonds' places by ballot. With has_long_pairs it also adds the two-body term.
template <class Real, template <class> class Potential, bool tallies>
struct FindBonds {
  static constexpr int block_size = 128;
  static constexpr int batch = NeighborBatch::size;
  static constexpr bool has_long_pairs = Potential<Real>::has_long_pairs;

  ThreeBodyInputs<Real, Potential> in;
  AtomList::View list;
  const Real* ranges_sq;  // elements x elements

  // `d` points from the slot to the atom.
  TESSERA_DEVICE Vec3<Real> pair_force(int atom, int own_element, int slot, int element,
                                       Vec3<Real> d, Sums<Real>& sums) const {
    const int pair = in.two_body_weight(atom, slot) > 0 ? own_element * in.elements + element
                                                        : element * in.elements + own_element;
    const Real r = std::sqrt(norm_sq(d));
    const Sloped<Real> energy = in.potential.two_body(r, load(&in.pairs[pair].two_body));
    const Vec3<Real> push = d * (-energy.slope * reciprocal(r));
    if constexpr (tallies) sums += {energy.value, 0, outer(d, push)};
    return push;
  }

  TESSERA_DEVICE void operator()(Thread thread) const {
    const ListLane lane(thread, block_size, list);
    const bool active = lane.atom < in.bonds.atoms;
    const int atom = active ? lane.atom : 0;
    const int batches = active ? lane.batches(list) : 0;
    const unsigned atom_lanes = ~0U >> (warp_size - lane.lanes) << (thread.lane() - lane.share);
    const PairAtom<Real> own = load(in.slots.atoms + atom);
    const int own_element = in.element_of(atom);
    const Neighbor filler = Neighbor::of(atom, PairKind::plain);
    const auto read = [&](int row) {
      if (row >= batches) return NeighborBatch{{filler, filler, filler, filler}};
      return load(list.column(lane.index) + row * warp_size);
    };

    int count = 0;
    Vec3<Real> force{};
    Sums<Real> sums{};
    NeighborBatch next = read(0);
    const int rows = warp_max(thread, batches);
#pragma unroll 1
    for (int row = 0; row < rows; ++row) {
      const NeighborBatch neighbors = next;
      next = read(row + 1);
      Vec3<Real> d[batch];
      int element[batch];
#pragma unroll
      for (int k = 0; k < batch; ++k) {
        const int slot = neighbors.entry[k].slot();
        d[k] = own.relative_to(load(in.slots.atoms + slot), in.slots.resolution);
        element[k] = in.element_of(slot);
      }
#pragma unroll
      for (int k = 0; k < batch; ++k) {
        const int slot = neighbors.entry[k].slot();
        const Real range_sq = load(ranges_sq + own_element * in.elements + element[k]);
        const bool bonded = slot != atom && norm_sq(d[k]) < range_sq;
        const unsigned found = thread.ballot(bonded) & atom_lanes;
        if (bonded) {
          const int bond = count + count_bits(found & lanes_below(thread.lane()));
          in.bonds.slots[in.bonds.place(atom, bond)] = slot;
        }
        count += count_bits(found);
        if constexpr (has_long_pairs) {
          if (slot != atom) force += pair_force(atom, own_element, slot, element[k], d[k], sums);
        }
      }
    }
    if (active && lane.share == 0) in.bonds.counts[atom] = count;
    if constexpr (has_long_pairs) {
      lane.add_results<tallies>(thread, active, force, sums, in.forces, in.outputs);
    }
  }
};

}  // namespace tessera
