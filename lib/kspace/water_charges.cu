// One thread places the charge of one owned atom.
#include "lib/kspace/water_charges.h"

#include "lib/atoms/raise_interrupt.h"

namespace tessera {

namespace {

template <class Real>
struct PlaceOwnedCharges {
  AtomStore::View atoms;
  WaterSites::View water;
  double farthest;
  Vec3d* positions;
  Vec4<Real>* forces;
  Interrupt* interrupt;

  TESSERA_DEVICE void operator()(int atom) const {
    const Vec3d offset = water.offset(atoms, atom);
    if (norm_sq(offset) > square(farthest)) {
      raise_interrupt(interrupt, InterruptCause::broken_water, atoms.id[atom]);
    }
    positions[atom] = atoms.position[atom] + offset;
    forces[atom] = {};
  }
};

}  // namespace

void WaterCharges::place(Stream& stream) const {
  // On one rank the brick is the whole mesh, so no charge can leave it.
  const double farthest = system_.ranks.several() ? farthest_ : HUGE_VAL;
  with_real(system_.precision, [&](auto zero) {
    using Real = decltype(zero);
    for_each(
        stream, system_.atoms.count(),
        PlaceOwnedCharges<Real>{system_.atoms.view(), sites_.view(), farthest, positions_.data(),
                                sites_.forces().data<Real>(), system_.interrupt.data()});
  });
}

}  // namespace tessera
