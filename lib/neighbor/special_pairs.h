#pragma once

#include "lib/atoms/slots.h"
#include "lib/runtime/kernel.h"

namespace tessera {

// One owned atom's 1-2, 1-3 and 1-4 partners, as the list builders' kernels look them up.
class SpecialPartners {
 public:
  TESSERA_DEVICE SpecialPartners(const AtomStore::View& atoms, int atom) {
    if (atoms.specials == nullptr) return;
    const SpecialRange range = load(atoms.specials + load(atoms.host_index + atom));
    partners_ = atoms.special_partners + range.first;
    count_ = range.count;
  }

  TESSERA_DEVICE int count() const { return count_; }
  TESSERA_DEVICE int id(int partner) const { return load(partners_ + partner).id; }

  // The kind of the atom's pair with a slot. As in LAMMPS, a partner's distant image is plain.
  TESSERA_DEVICE PairKind kind_with(const Slots::View& slots, int atom, int slot, int id) const {
    PairKind kind = PairKind::plain;
    // Backwards, so that a partner listed twice gets its nearest kind.
#pragma unroll 2
    for (int k = count_ - 1; k >= 0; --k) {
      const SpecialPartner partner = load(partners_ + k);
      if (partner.id == id) kind = partner.kind;
    }
    if (kind == PairKind::plain) return kind;
    const Vec3d separation = load(slots.reference + atom) - load(slots.reference + slot);
    return slots.state->box.beyond_half_box(separation) ? PairKind::plain : kind;
  }

 private:
  const SpecialPartner* partners_ = nullptr;
  int count_ = 0;
};

}  // namespace tessera
