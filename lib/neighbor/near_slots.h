#pragma once

#include "lib/neighbor/atom_list.h"
#include "lib/neighbor/column_search.h"
#include "lib/neighbor/special_pairs.h"

namespace tessera {

// Up to 32 consecutive slots. Bit k stands for slot `last` - k.
struct alignas(8) Stretch {
  int last;
  unsigned bits;

  TESSERA_DEVICE int take() {
    const int bit = highest_bit(bits);
    bits ^= 1U << bit;
    return last - bit;
  }
};

struct SlotSearch {
  static constexpr int slots_at_once = 4;

  AtomStore::View atoms;
  Slots::View slots;
  const RoughSlot* rough;
  Exclusions::View exclusions;
  double reach;
};

// Device code that scans the columns around one atom for the per-atom list builders. It tests
// distances in float, and reports the slots in reach as bit masks.
template <bool specials>
class NearSlots {
 public:
  TESSERA_DEVICE NearSlots(const SlotSearch& search, int atom)
      : search_(search), atom_(atom), position_(load(search.rough + atom).position) {
    // The search is widened by all that rounding to float can do to a distance.
    const auto reach = static_cast<float>(search.reach);
    const float error = 0x1p-21F * (std::sqrt(norm_sq(position_)) + 2 * reach);
    reach_sq_ = square(reach + error);
    too_rough_ = !(error < 5e-4F * reach);
    if constexpr (specials) {
      const SpecialPartners partners(search.atoms, atom);
      for (int k = 0; k < partners.count(); ++k) {
        least_id_ = k == 0 ? partners.id(k) : min(least_id_, partners.id(k));
        greatest_id_ = max(greatest_id_, partners.id(k));
      }
    }
  }

  // Calls visit(plain, doubtful) with two stretches: slots known to form plain pairs, and slots
  // that need kind_of(). Takes every `stride`th column along y and z, from these offsets. Returns
  // whether it met ghosts.
  template <class Visit>
  TESSERA_DEVICE bool scan(int stride, int y_offset, int z_offset, Visit visit) const {
    if (position_.x == RoughSlot::nowhere) return false;
    const Slots::View& slots = search_.slots;
    const CellGrid& grid = slots.state->grid;
    const ColumnSearch columns(grid, load(slots.reference + atom_), {}, {},
                               static_cast<float>(search_.reach));
    const int* ghost_start = slots.cell_start + grid.shape.cell_count();
    bool near_ghosts = false;
    for (int z = columns.first(2) + z_offset; z <= columns.last(2); z += stride) {
      for (int y = columns.first(1) + y_offset; y <= columns.last(1); y += stride) {
        const ColumnSearch::Cells cells = columns.cells(y, z);
        SlotRun run = cells.run(slots.cell_start);
        SlotRun ghosts = cells.run(ghost_start);
        near_ghosts |= ghosts.begin < ghosts.end;
        while (true) {
          if (run.begin == run.end) {
            run = ghosts;
            ghosts = {};
          }
          if (run.begin == run.end) break;
          const int end = min(run.begin + 32, run.end);
          scan_stretch(run.begin, end, visit);
          run.begin = end;
        }
      }
    }
    return near_ghosts;
  }

  TESSERA_DEVICE PairKind kind_of(int slot) const {
    const Slots::View& slots = search_.slots;
    if (too_rough_ && norm_sq(load(slots.reference + slot) - load(slots.reference + atom_)) >
                          square(search_.reach) * (1 + 1e-12)) {
      return PairKind::excluded;
    }
    const AtomStore::View& atoms = search_.atoms;
    if (search_.exclusions.any() &&
        search_.exclusions.excludes(atoms.properties_of(atom_),
                                    atoms.properties_of(slots.info[slot].source))) {
      return PairKind::excluded;
    }
    if constexpr (!specials) return PairKind::plain;
    return SpecialPartners(atoms, atom_).kind_with(slots, atom_, slot, load(slots.id + slot));
  }

 private:
  template <class Visit>
  TESSERA_DEVICE void scan_stretch(int first, int end, Visit& visit) const {
    // Each test leaves its answer in a sign bit, which one instruction shifts in.
    unsigned near = 0;
    unsigned not_partners = ~0U;
    int slot = first;
#pragma unroll 1
    for (; slot < end; slot += SlotSearch::slots_at_once) {
      const RoughSlot* others = search_.rough + slot;
#pragma unroll
      for (int k = 0; k < SlotSearch::slots_at_once; ++k) {
        const RoughSlot other = load(others + k);
        const Vec3f d = other.position - position_;
        const float beyond = d.x * d.x + (d.y * d.y + (d.z * d.z - reach_sq_));
        near = near << 1 | bit_cast<unsigned>(beyond) >> 31;
        if constexpr (specials) {
          const int outside = (other.id - least_id_) | (greatest_id_ - other.id);
          not_partners = not_partners << 1 | static_cast<unsigned>(outside) >> 31;
        }
      }
    }
    near >>= slot - end;
    if (first <= atom_ && atom_ < end) near &= ~(1U << (end - 1 - atom_));
    const unsigned plain =
        too_rough_ || search_.exclusions.any() ? 0 : not_partners >> (slot - end);
    visit(Stretch{end - 1, near & plain}, Stretch{end - 1, near & ~plain});
  }

  const SlotSearch& search_;
  int atom_;
  Vec3f position_;
  float reach_sq_;
  bool too_rough_;  // so far from the centre that each pair is checked again in double
  // The range of the special partners' IDs; empty if there are none.
  int least_id_ = 1;
  int greatest_id_ = 0;
};

}  // namespace tessera
