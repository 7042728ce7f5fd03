// A block collects the fast atoms of one stretch of the store, and a warp searches around each,
// four lanes to a column. The cells are still those of the rebuild.
#include "lib/neighbor/fast_atoms.h"

#include "lib/neighbor/column_search.h"
#include "lib/runtime/tuning.h"

namespace tessera {
namespace {

struct CheckFastAtoms {
  static constexpr int block_size = 512;
  static constexpr int resident_blocks = 2;
  static constexpr int atoms_per_thread = 8;
  static constexpr int stretch = block_size * atoms_per_thread;
  static constexpr int room = static_cast<int>(stretch * tuning::most_fast_atoms_share);
  static constexpr int lanes_per_column = 4;
  static constexpr float rounding = 1e-5F;

  struct Shared {
    int count;
    int fast[room];
  };

  AtomStore::View atoms;
  Slots::View slots;
  const float* displacement;
  Ranges ranges;

  // The most by which any of this lane's atoms inside the cutoff has approached an image of the
  // fast atom since the rebuild. The image is at `now`, and was at `then`.
  TESSERA_DEVICE float closing_on(int lane, const ColumnSearch& columns, Vec3d now,
                                  Vec3d then) const {
    const float cutoff_sq = square(static_cast<float>(ranges.cutoff) * (1 + rounding));
    const int first_y = columns.first(1);
    const int first_z = columns.first(2);
    const int width = columns.last(1) - first_y + 1;
    const int count = width * (columns.last(2) - first_z + 1);
    float closing = 0;
    for (int column = lane / lanes_per_column; column < count;
         column += warp_size / lanes_per_column) {
      const SlotRun run =
          columns.cells(first_y + column % width, first_z + column / width).run(slots.cell_start);
#pragma unroll 2
      for (int other = run.begin + lane % lanes_per_column; other < run.end;
           other += lanes_per_column) {
        const float now_sq = norm_sq((load(atoms.position + other) - now).as<float>());
        const float then_sq = norm_sq((load(slots.reference + other) - then).as<float>());
        const float closed = std::sqrt(then_sq) * (1 + rounding) - std::sqrt(now_sq);
        closing = max(closing, now_sq < cutoff_sq ? closed : 0);
      }
    }
    return closing;
  }

  // A pair is checked by its faster atom, whose displacement bounds how far the other is from its
  // cell. The ghosts do not reach that far, so the search is around the atom's own images instead.
  TESSERA_DEVICE float skin_needed(int lane, int atom) const {
    const SlotState& state = *slots.state;
    const Box& box = *atoms.box;
    const Vec3d now = load(atoms.position + atom);
    const Vec3d then = load(slots.reference + atom);
    const float radius = (static_cast<float>(ranges.cutoff) + load(displacement + atom)) *
                         state.box_shrinkage * (1 + rounding);
    const Vec3d at = box.fractional(now);
    const Vec3d per_length = box.fractional_margin(1);

    // The host counts on atoms being within half the skin of the box.
    float needed = 0;
    for (int axis = 0; axis < box.dimension; ++axis) {
      const double outside = max(-at[axis], at[axis] - 1) * reciprocal(per_length[axis]);
      needed = max(needed, static_cast<float>(2 * outside));
    }
    const auto [first, last] = ImageRange(box.periodic, {}, per_length * radius, at);
    for (int z = first.z; z <= last.z; ++z) {
      for (int y = first.y; y <= last.y; ++y) {
        for (int x = first.x; x <= last.x; ++x) {
          const Vec3d shift_then = state.box.translation({x, y, z});
          const Vec3d unstrained = state.box.lo + state.box.cell * at + shift_then;
          needed = max(needed, closing_on(lane, {state.grid, unstrained, {}, {}, radius},
                                          now + box.translation({x, y, z}), then + shift_then));
        }
      }
    }
    return needed;
  }

  TESSERA_DEVICE void operator()(Thread thread, Shared& shared) const {
    SlotState& state = *slots.state;
    const auto safe = static_cast<float>((ranges.skin - state.skin_lost(ranges.reach())) / 2);
    if (bit_cast<float>(state.largest_displacement) <= safe) return;
    if (thread.index() == 0) shared.count = 0;
    const int first = thread.block() * stretch + thread.index();
    float moved[atoms_per_thread];
#pragma unroll
    for (int k = 0; k < atoms_per_thread; ++k) {
      moved[k] = load(displacement + min(first + k * block_size, atoms.count - 1));
    }
    thread.sync_block();
#pragma unroll
    for (int k = 0; k < atoms_per_thread; ++k) {
      const int atom = first + k * block_size;
      if (moved[k] <= safe || atom >= atoms.count) continue;
      const int place = atomic_add(&shared.count, 1);
      if (place < room) shared.fast[place] = atom;
    }
    thread.sync_block();

    // The second test also catches a NaN displacement.
    if (shared.count > room || !(bit_cast<float>(state.largest_displacement) <= ranges.reach())) {
      state.found_stale = 1;
      return;
    }
    for (int place = thread.warp(); place < shared.count; place += block_size / warp_size) {
      const float needed = warp_max(thread, skin_needed(thread.lane(), shared.fast[place]));
      if (thread.lane() != 0) continue;
      if (needed > ranges.skin) state.found_stale = 1;
      atomic_max(&state.largest_need, bit_cast<int>(needed));
    }
  }
};

}  // namespace

// Not for tile lists, which have a half shell: they are pruned by displacement, so keeping them
// longer costs as much as the rarer rebuilds save. Nor with large atoms, whose cutoff is too far to
// search.
bool checking_fast_atoms_pays(const System& system) {
  if (system.choices.fast_atom_search) return *system.choices.fast_atom_search;
  return system.slots.shell() == Shell::full && system.slots.ranges().short_cutoff < 0 &&
         system.atoms.count() >= tuning::least_atoms_to_check_fast_ones(system.device.properties());
}

void check_fast_atoms(Stream& stream, const System& system) {
  launch(stream, divide_up(system.atoms.count(), CheckFastAtoms::stretch),
         CheckFastAtoms{system.atoms.view(), system.slots.view(), system.pair_atoms.displacement(),
                        system.slots.ranges()});
}

}  // namespace tessera
