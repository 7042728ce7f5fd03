#pragma once

#include "lib/pair/potentials/charmm_switch.h"

namespace tessera {

// Switched Coulomb. As on the CPU, the switch scales force and energy, and its slope adds no force.
template <class Real>
struct CharmmCoulomb {
  using Coefficients = NoCoefficients;

  CharmmSwitch<Real> fade;

  TESSERA_DEVICE Interaction<Real> operator()(Distance<Real> r, const Coefficients& /*unused*/,
                                              Real charge_product, Real weight) const {
    const Real energy = weight * charge_product * r.inverse * fade.value(fade.progress(r.squared));
    return {energy * r.inverse_squared, energy};
  }
};

}  // namespace tessera
