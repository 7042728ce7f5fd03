// The pair kernel on per-atom lists. Each atom has 1 to 32 lanes, which share its neighbours and
// sum their forces at the end. Every pair is computed from both sides, so no neighbour is written
// to.
#pragma once

#include "force/add_sums.h"
#include "neighbor/atom_list.h"
#include "pair/potential_view.h"

namespace tessera {

template <class Potential, Tally tally>
struct AtomPairs {
  using Real = typename Potential::Real;
  static constexpr int block_size = 128;
  // Neighbours whose loads are in flight together.
  static constexpr int batch = 4;

  int atoms;
  bool has_weighted_pairs;
  Potential potential;
  AtomList::View list;
  PairAtoms::View<Real> sites;
  Vec4<Real>* force;
  Outputs outputs;

  struct Totals {
    Vec3<Real> force;
    Sums<Real> sums;
  };

  // `general` is off for one atom type without special pairs, which spares a load and the weights.
  template <bool general>
  TESSERA_DEVICE Totals sum_neighbors(int atom, const Neighbor* column, int count) const {
    const PairAtom<Real> own = load(sites.atoms + atom);
    const Real charge = own.charge * potential.coulomb_constant;
    const int row = general ? load(sites.info + atom).type * potential.types : 0;
    const auto entries = [&](int first, Neighbor(&found)[batch]) {
#pragma unroll
      for (int k = 0; k < batch; ++k) {
        found[k] = first + k < count ? load(column + (first + k) * warp_size)
                                     : Neighbor::of(atom, PairKind::plain);
      }
    };

    Totals total{};
    Neighbor next[batch];
    entries(0, next);
    for (int first = 0; first < count; first += batch) {
      PairAtom<Real> other[batch];
      int type[batch];
      PairKind kind[batch];
#pragma unroll
      for (int k = 0; k < batch; ++k) {
        const int site = general ? next[k].site() : static_cast<int>(next[k].bits);
        other[k] = load(sites.atoms + site);
        type[k] = general && potential.types > 1 ? load(&sites.info[site].type) : 0;
        kind[k] = next[k].kind();
      }
      entries(first + batch, next);
#pragma unroll
      for (int k = 0; k < batch; ++k) {
        const Vec3<Real> d = own.relative_to(other[k], sites.resolution);
        const Real r_squared = first + k < count ? norm_sq(d) : square(potential.far);
        const Real product = charge * other[k].charge;
        const PairResult<Real> pair =
            general ? potential.of_kind(kind[k], r_squared, row, type[k], product)
                    : potential.plain(r_squared, 0, 0, product);
        total.force += d * pair.force_over_r;
        if constexpr (tally >= Tally::virial) total.sums.virial += outer(d, d * pair.force_over_r);
        if constexpr (tally >= Tally::energy) {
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
    Totals total{};
    if (atom < atoms) {
      const int count = (load(list.counts + atom) - share + list.lanes() - 1) >> list.lane_bits;
      total = has_weighted_pairs || potential.types > 1
                  ? sum_neighbors<true>(atom, list.column(index), count)
                  : sum_neighbors<false>(atom, list.column(index), count);
    }

    const Sums<Real> half{total.sums.energy / 2, total.sums.coulomb_energy / 2,
                          total.sums.virial * Real{0.5}};
    if constexpr (tally >= Tally::virial) add_sums(thread, outputs.account, half);
    if constexpr (tally == Tally::per_atom) {
      if (atom < atoms) {
        add_atom_sums(outputs.atom_sums + atom, half.energy + half.coulomb_energy, half.virial);
      }
    }
    for (int step = list.lanes() / 2; step > 0; step /= 2) {
      total.force += thread.shuffle_xor(total.force, step);
    }
    if (atom < atoms && share == 0) atomic_add(force + atom, total.force);
  }
};

}  // namespace tessera
