#pragma once

#include "lib/atoms/slots.h"
#include "lib/neighbor/column_search.h"
#include "lib/neighbor/exclusions.h"

namespace tessera {

// Device code that visits the slots around a slot, through the cells of the last rebuild.
struct CellWalk {
  AtomStore::View atoms;
  Slots::View slots;
  Exclusions::View exclusions;

  // Calls visit(slot) for those that were within `reach`, are not excluded, and pass is_near(slot).
  template <class Test, class Visit>
  TESSERA_DEVICE void around(int centre, float reach, Test is_near, Visit visit) const {
    const CellGrid& grid = slots.state->grid;
    const Vec3d position = load(slots.reference + centre);
    const ColumnSearch columns(grid, position, {}, {}, reach);
    for (int z = columns.first(2); z <= columns.last(2); ++z) {
      for (int y = columns.first(1); y <= columns.last(1); ++y) {
        const ColumnSearch::Cells cells = columns.cells(y, z);
        const SlotRun owned = cells.run(slots.cell_start);
        const SlotRun ghosts = cells.run(slots.cell_start + grid.shape.cell_count());
        // The ghosts are numbered on from the owned atoms, so that a warp keeps to one loop.
        const int end = owned.end + (ghosts.end - ghosts.begin);
        const auto slot_at = [&](int k) {
          return k < owned.end ? k : k - owned.end + ghosts.begin;
        };
#pragma unroll 1
        for (int first = owned.begin; first < end; first += word_bits) {
          unsigned near = 0;
          const int count = min(end - first, word_bits);
#pragma unroll 4
          for (int k = 0; k < count; ++k) near |= is_near(slot_at(first + k)) ? 1U << k : 0;
#pragma unroll 1
          while (near != 0) {
            const int bit = highest_bit(near);
            near ^= 1U << bit;
            const int slot = slot_at(first + bit);
            const double then_sq = norm_sq(load(slots.reference + slot) - position);
            if (slot != centre && then_sq <= square(reach * 1.0001) && !excludes(centre, slot))
              visit(slot);
          }
        }
      }
    }
  }

  TESSERA_DEVICE bool holds(int slot) const { return slot < slots.owned + slots.state->ghosts; }

 private:
  static constexpr int word_bits = 32;

  TESSERA_DEVICE bool excludes(int first, int second) const {
    return exclusions.any() && exclusions.excludes(atoms.properties_of(slots.info[first].source),
                                                   atoms.properties_of(slots.info[second].source));
  }
};

}  // namespace tessera
