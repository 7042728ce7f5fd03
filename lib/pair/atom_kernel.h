#pragma once

#include "lib/pair/list_lane.h"
#include "lib/pair/potential_view.h"

namespace tessera {

// The pair kernel on per-atom lists. Each atom has 1 to 32 lanes, which share its neighbours and
// sum their forces at the end. Each pair is computed from both sides, so no neighbour is written.
template <class Potential, TallyLevel tally>
struct AtomPairs {
  using Real = typename Potential::Real;
  static constexpr int block_size = 128;
  static constexpr int batch = NeighborBatch::size;

  int atoms;
  bool has_weighted_pairs;
  Potential potential;
  AtomList::View list;
  PairAtoms::View<Real> slots;
  Vec4<Real>* force;
  Outputs outputs;

  // `general` is off for one atom type without special pairs, which spares a load and the weights.
  template <bool general>
  TESSERA_DEVICE LaneTotals<Real> sum_neighbors(int atom, const NeighborBatch* column,
                                                int batches) const {
    LaneTotals<Real> total{};
    if (batches == 0) return total;
    NeighborBatch next = load(column);
    const PairAtom<Real> own = load(slots.atoms + atom);
    const Real charge = own.charge * potential.coulomb_constant;
    const int row = general ? load(slots.info + atom).type * potential.types : 0;

#pragma unroll 1
    for (int left = batches; left > 0; --left) {
      const NeighborBatch neighbors = next;
      PairAtom<Real> other[batch];
      int type[batch];
#pragma unroll
      for (int k = 0; k < batch; ++k) {
        const std::uint32_t slot = general ? neighbors.entry[k].slot() : neighbors.entry[k].bits;
        other[k] = load(slots.atoms + slot);
        type[k] = general && potential.types > 1 ? load(&slots.info[slot].type) : 0;
      }
      column += warp_size;
      if (left > 1) next = load(column);
#pragma unroll
      for (int k = 0; k < batch; ++k) {
        const Neighbor neighbor = neighbors.entry[k];
        const Vec3<Real> d = own.relative_to(other[k], slots.resolution);
        const bool filler = neighbor.bits == static_cast<std::uint32_t>(atom);
        const Real r_squared = filler ? square(potential.far) : norm_sq(d);
        const Real product = charge * other[k].charge;
        const PairResult<Real> pair =
            general ? potential.of_kind(neighbor.kind(), r_squared, row, type[k], product)
                    : potential.plain(r_squared, 0, 0, product);
        total.force += d * pair.force_over_r;
        if constexpr (tally >= TallyLevel::virial)
          total.sums.virial += outer(d, d * pair.force_over_r);
        if constexpr (tally >= TallyLevel::energy) {
          total.sums.energy += pair.vdw_energy;
          total.sums.coulomb_energy += pair.coulomb_energy;
        }
      }
    }
    return total;
  }

  TESSERA_DEVICE void operator()(Thread thread) const {
    const std::int64_t index = std::int64_t{thread.block()} * block_size + thread.index();
    const auto atom = static_cast<int>(index >> list.lane_bits);
    const int share = thread.lane() & (list.lanes() - 1);
    if (outputs.part != Part::whole) {
      const int first_of_warp = static_cast<int>((index - thread.lane()) >> list.lane_bits);
      if (first_of_warp >= atoms) return;
      if (!outputs.covers(load(list.near_ghosts + first_of_warp / warp_size) != 0)) return;
    }
    LaneTotals<Real> total{};
    if (atom < atoms) {
      const int all_batches = divide_up(load(list.counts + atom), batch);
      const int count = (all_batches - share + list.lanes() - 1) >> list.lane_bits;
      total = has_weighted_pairs || potential.types > 1
                  ? sum_neighbors<true>(atom, list.column(index), count)
                  : sum_neighbors<false>(atom, list.column(index), count);
    }

    const Sums<Real> half{total.sums.energy / 2, total.sums.coulomb_energy / 2,
                          total.sums.virial * Real{0.5}};
    if constexpr (tally >= TallyLevel::virial)
      add_sums(thread, outputs.accumulator, half, outputs.scale);
    if constexpr (tally == TallyLevel::per_atom) {
      if (atom < atoms) {
        add_atom_sums(outputs.atom_sums + atom, half.energy + half.coulomb_energy, half.virial,
                      outputs.scale);
      }
    }
    for (int step = list.lanes() / 2; step > 0; step /= 2) {
      total.force += thread.shuffle_xor(total.force, step);
    }
    if (atom < atoms && share == 0) atomic_add(force + atom, total.force * potential.force_scale);
  }
};

}  // namespace tessera
