// Device code that visits an atom's neighbours. An analysis passes over them once or twice, so it
// searches the cells each time, and stores no list.
#pragma once

#include "lib/analysis/neighborhood.h"
#include "lib/atoms/solid.h"
#include "lib/neighbor/column_search.h"
#include "lib/neighbor/special_pairs.h"

namespace tessera {

// Rounded as on the CPU, since a lattice may have pairs exactly at a cutoff or a bin's edge.
TESSERA_DEVICE double distance_sq_of(Vec3d d) {
  return rounded_product(d.x, d.x) + rounded_product(d.y, d.y) + rounded_product(d.z, d.z);
}

struct NearAtom {
  int source;  // the owned or remote atom that it is an image of
  Vec3d offset;
  double distance_sq;
  PairKind kind;
};

// Calls visit(NearAtom) for each neighbour of an owned atom.
template <class Visit>
TESSERA_DEVICE void for_each_neighbor(const NeighborView& near, int atom, Visit visit) {
  const Slots::View& slots = near.slots;
  const Vec3d position = load(slots.reference + atom);
  const AtomProperties own = near.atoms.properties_of(atom);
  const double* listed_sq = near.listed_sq + std::int64_t{own.type} * near.exclusions.types;
  const SpecialPartners partners(near.atoms, atom);
  const auto try_slot = [&](int slot) {
    const Vec3d offset = load(slots.reference + slot) - position;
    const double distance_sq = distance_sq_of(offset);
    if (!(distance_sq <= square(near.cutoff) * (1 + 1e-12)) || slot == atom) return;
    const SlotInfo other = load(slots.info + slot);
    if (distance_sq > load(listed_sq + other.type)) return;
    if (near.exclusions.any() &&
        near.exclusions.excludes(own, near.atoms.properties_of(other.source)))
      return;
    const PairKind kind = partners.kind_with(slots, atom, slot, load(slots.id + slot));
    if ((near.skipped_kinds >> static_cast<unsigned>(kind) & 1U) == 0)
      visit(NearAtom{other.source, offset, distance_sq, kind});
  };
  const CellGrid& grid = slots.state->grid;
  const ColumnSearch columns(grid, position, {}, {}, static_cast<float>(near.cutoff));
  for (int z = columns.first(2); z <= columns.last(2); ++z) {
    for (int y = columns.first(1); y <= columns.last(1); ++y) {
      const ColumnSearch::Cells cells = columns.cells(y, z);
      for (int of_ghosts = 0; of_ghosts < 2; ++of_ghosts) {
        const SlotRun run = cells.run(slots.cell_start + of_ghosts * grid.shape.cell_count());
        for (int slot = run.begin; slot < run.end; ++slot) try_slot(slot);
      }
    }
  }
}

// The `wanted` entries with the smallest keys, in rising order.
template <class Entry, int capacity>
struct Smallest {
  TESSERA_DEVICE explicit Smallest(int wanted) : wanted(wanted) {}

  TESSERA_DEVICE void offer(double key, const Entry& entry) {
    if (count == wanted && (wanted == 0 || key >= keys[count - 1])) return;
    if (count < wanted) ++count;
    int place = count - 1;
    for (; place > 0 && keys[place - 1] > key; --place) {
      keys[place] = keys[place - 1];
      entries[place] = entries[place - 1];
    }
    keys[place] = key;
    entries[place] = entry;
  }

  int wanted;
  int count = 0;
  double keys[capacity];
  Entry entries[capacity];
};

template <int capacity>
TESSERA_DEVICE void find_nearest(const NeighborView& near, int atom, double cutoff_sq,
                                 Smallest<Vec3d, capacity>& nearest) {
  for_each_neighbor(near, atom, [&](const NearAtom& other) {
    if (other.distance_sq < cutoff_sq) nearest.offer(other.distance_sq, other.offset);
  });
}

}  // namespace tessera
