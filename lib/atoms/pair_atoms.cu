// One thread converts one slot. A warp finds its largest displacement.
#include "lib/atoms/pair_atoms.h"

#include "lib/atoms/pair_atom_writer.h"

namespace tessera {
namespace {

constexpr double min_period = 2 * ((max_cluster_extent + 1) * (1 + max_list_strain) + 2) + 1;

template <class Real>
struct RefreshPairAtoms {
  static constexpr int block_size = 128;
  PairAtoms::Target<Real> target;
  int first_slot, end_slot;
  Interrupt* interrupt;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int slot = first_slot + thread.global_index();
    const AtomStore::View& atoms = target.atoms;
    const Slots::View& slots = target.slots;
    const PairAtomWriter<Real> writer(target);
    float moved = 0;
    if (slot < slots.owned) {
      moved = writer.store_owned(slot, atoms.position[slot], slots.reference[slot]);
    } else if (slot < min(end_slot, slots.owned + slots.state->ghosts)) {
      const Ghost ghost = load(slots.ghosts + (slot - slots.owned));
      const Vec3d position = atoms.position[ghost.source] + atoms.box->translation(ghost.shift);
      writer.store(slot, ghost.source, position);
      if (ghost.source >= slots.owned) moved = writer.own_motion(position, slots.reference[slot]);
    }

    moved = writer.note_motion(thread, moved);
    if (thread.lane() != 0) return;
    // A remote atom's displacement is checked by the rank that owns it.
    const bool stale = first_slot > 0 ? slot == first_slot && slots.state->found_stale != 0
                                      : !writer.lists_hold(slot, moved);
    if (stale) raise_interrupt(interrupt, InterruptCause::stale_lists);
  }
};

}  // namespace

PairAtoms::PairAtoms(Device& device, const Precision& precision)
    : precision_(precision),
      atoms_(device, "pair coordinates", precision),
      displacement_(device, "displacements") {}

void PairAtoms::reserve(const AtomStore& atoms, const Slots& slots) {
  atoms_.reserve(slots.capacity());
  displacement_.reserve(atoms.count());
  // A power of two, so that scaling by it rounds nothing.
  const double period = std::exp2(std::ceil(std::log2(min_period * slots.ranges().reach())));
  resolution_ = static_cast<float>(period * 0x1p-32);
}

void PairAtoms::refresh(Stream& stream, const AtomStore& atoms, const Slots& slots, Part part,
                        SkinTest test, Interrupt* interrupt) {
  const int first = part == Part::rest ? atoms.count() : 0;
  const int end = part == Part::interior ? atoms.count() : slots.capacity();
  with_real(precision_, [&](auto zero) {
    using Real = decltype(zero);
    launch_threads(stream, end - first,
                   RefreshPairAtoms<Real>{target<Real>(atoms, slots, test), first, end, interrupt});
  });
}

}  // namespace tessera
