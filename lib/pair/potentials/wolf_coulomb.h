#pragma once

#include "lib/pair/potentials/ewald_coulomb.h"

namespace tessera {

// Wolf's damped sum. As on the CPU, force and energy are each shifted to zero at the cutoff, so the
// force is not the energy's slope.
template <class Real>
struct WolfCoulomb {
  using Coefficients = NoCoefficients;

  EwaldCoulomb<Real> damped;
  Real energy_shift, force_shift;

  WolfCoulomb(double damping, double cutoff)
      : damped{damping, square(cutoff), nullptr, 0, 0, 0},
        energy_shift(std::erfc(damping * cutoff) / cutoff),
        force_shift((energy_shift + M_2_SQRTPI * damping * std::exp(-square(damping * cutoff))) /
                    cutoff) {}

  template <class Other>
  explicit WolfCoulomb(const WolfCoulomb<Other>& exact)
      : damped(exact.damped),
        energy_shift(static_cast<Real>(exact.energy_shift)),
        force_shift(static_cast<Real>(exact.force_shift)) {}

  // Per squared charge.
  double self_energy() const { return -(energy_shift + M_2_SQRTPI * damped.g_ewald) / 2; }

  TESSERA_DEVICE Interaction<Real> operator()(Distance<Real> r, const Coefficients& /*unused*/,
                                              Real charge_product, Real weight) const {
    Interaction<Real> unit;
    if constexpr (std::is_same_v<Real, float>) {
      unit = damped(r, {}, 1, weight);
    } else {
      // Here the CPU takes the true error function.
      const double z = damped.g_ewald * r.value();
      unit.energy = (weight - std::erf(z)) * r.inverse;
      unit.force_over_r =
          (unit.energy + M_2_SQRTPI * damped.g_ewald * std::exp(-z * z)) * r.inverse_squared;
    }
    const Interaction<Real> shifted{unit.force_over_r - force_shift * r.inverse,
                                    unit.energy - energy_shift};
    return (shifted * charge_product).only_if(r.squared < damped.cutoff_sq);
  }
};

}  // namespace tessera
