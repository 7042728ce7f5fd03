#pragma once

#include "lib/force/add_sums.h"
#include "lib/force/force_term.h"
#include "lib/neighbor/atom_list.h"

namespace tessera {

// The force and the tallies that one lane has summed for its atom.
template <class Real>
struct LaneTotals {
  Vec3<Real> force;
  Sums<Real> sums;
};

// One thread's share of an atom's neighbours, for kernels that give each atom 1 to 32 lanes.
struct ListLane {
  std::int64_t index;
  int atom;
  int share;  // which of the atom's lanes this is
  int lanes;

  TESSERA_DEVICE ListLane(Thread thread, int block_size, const AtomList::View& list)
      : index(std::int64_t{thread.block()} * block_size + thread.index()),
        atom(static_cast<int>(index >> list.lane_bits)),
        share(thread.lane() & (list.lanes() - 1)),
        lanes(list.lanes()) {}

  TESSERA_DEVICE int batches(const AtomList::View& list) const {
    const int all = divide_up(load(list.counts + atom), NeighborBatch::size);
    return (all - share + lanes - 1) >> list.lane_bits;
  }

  // Loads the next batch while `visit` works on the present one.
  template <class Visit>
  TESSERA_DEVICE void for_each_batch(const AtomList::View& list, int batches, Visit visit) const {
    const NeighborBatch* column = list.column(index);
    NeighborBatch next{};
    if (batches > 0) next = load(column);
#pragma unroll 1
    for (int left = batches; left > 0; --left) {
      const NeighborBatch neighbors = next;
      column += warp_size;
      if (left > 1) next = load(column);
      visit(neighbors);
    }
  }

  template <class T>
  TESSERA_DEVICE T sum_over_atom(Thread thread, T value) const {
    for (int step = lanes / 2; step > 0; step /= 2) value += thread.shuffle_xor(value, step);
    return value;
  }

  // Adds the force and half the tallies, for a kernel that computes each pair from both sides.
  template <bool tallies, class Real>
  TESSERA_DEVICE void add_results(Thread thread, bool active, Vec3<Real> force,
                                  const Sums<Real>& sums, Vec4<Real>* forces,
                                  const Outputs& outputs) const {
    if constexpr (tallies) {
      const double half = outputs.scale / 2;
      if (outputs.request.any()) add_sums(thread, outputs.accumulator, sums, half);
      if (active && outputs.atom_sums != nullptr) {
        add_atom_sums(outputs.atom_sums + atom, sums.energy + sums.coulomb_energy, sums.virial,
                      half);
      }
    }
    force = sum_over_atom(thread, force);
    if (active && share == 0) atomic_add(forces + atom, force * static_cast<Real>(outputs.scale));
  }
};

// Mixed precision has a kernel for forces alone and one with every tally; double only the second.
template <class Real, class Launch>
void with_tallies(Request request, Launch launch) {
  if constexpr (std::is_same_v<Real, float>) {
    if (!request.any()) return launch(std::false_type{});
  }
  launch(std::true_type{});
}

}  // namespace tessera
