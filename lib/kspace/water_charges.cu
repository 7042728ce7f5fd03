// One thread places the charge of one owned atom.
#include "kspace/water_charges.h"

#include "atoms/raise_halt.h"

namespace tessera {

namespace {

template <class Real>
struct PlaceOwnedCharges {
  AtomStore::View atoms;
  WaterSites::View water;
  double farthest;
  Vec3d* positions;
  Vec4<Real>* forces;
  Halt* halt;

  TESSERA_DEVICE void operator()(int atom) const {
    const Vec3d offset = water.offset(atoms, atom);
    if (norm_sq(offset) > square(farthest)) {
      raise_halt(halt, HaltCause::broken_water, atoms.id_of(atom));
    }
    positions[atom] = atoms.position[atom] + offset;
    forces[atom] = {};
  }
};

}  // namespace

void WaterCharges::place(Stream& stream) const {
  // One rank's brick is the whole mesh.
  const double farthest = system_.ranks.several() ? farthest_ : HUGE_VAL;
  with_real(system_.precision, [&](auto zero) {
    using Real = decltype(zero);
    for_each(
        stream, system_.atoms.count(),
        PlaceOwnedCharges<Real>{system_.atoms.view(), sites_.view(), farthest, positions_.data(),
                                sites_.forces().data<Real>(), system_.halt.data()});
  });
}

}  // namespace tessera
