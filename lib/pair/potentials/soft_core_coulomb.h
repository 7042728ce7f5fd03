#pragma once

#include "lib/pair/potentials/ewald_coulomb.h"

namespace tessera {

// Coulomb with a soft core: r^2 becomes core_sq + r^2.
template <class Real>
struct SoftCoreCoulomb {
  struct alignas(4 * sizeof(Real)) Coefficients {
    Real strength;  // lambda^n
    Real core_sq;   // alpha (1 - lambda)^2
    Real cutoff_sq;
  };

  TESSERA_DEVICE Interaction<Real> operator()(Distance<Real> r, const Coefficients& c,
                                              Real charge_product, Real weight) const {
    const Real inverse = inverse_sqrt(c.core_sq + r.squared);
    const Real energy = weight * c.strength * charge_product * inverse;
    return Interaction<Real>{energy * square(inverse), energy}.only_if(r.squared < c.cutoff_sq);
  }
};

// Soft-core Ewald. As on the CPU, the screening sees the true distance, and the force is the soft
// one times the usual screening factor, so with a core it is not quite the energy's derivative.
template <class Real>
struct SoftCoreEwald {
  struct alignas(2 * sizeof(Real)) Coefficients {
    Real strength;
    Real core_sq;
  };

  Real g_ewald;
  Real cutoff_sq;

  // The shares of the force and of the energy that the mesh has counted.
  struct OnMesh {
    Real force, energy;
  };

  static TESSERA_DEVICE OnMesh on_mesh(Real z) {
    const Real z_sq = square(z);
    if constexpr (std::is_same_v<Real, float>) {
      using Fits = EwaldCoulomb<float>;
      const bool fitted = z_sq < static_cast<float>(Fits::max_z_sq);
      const float force = z * z_sq * Fits::smooth_force(z_sq);
      const float energy = z * Fits::smooth_energy(z_sq);
      return {fitted ? force : 1, fitted ? energy : 1};
    } else {
      // The unsoftened pair at unit distance has the CPU's approximation of erfc.
      const Interaction<double> screened =
          EwaldCoulomb<double>{z, 2, nullptr, 0, 0, 0}({1, 1, 1}, {}, 1, 1);
      return {1 - screened.force_over_r, 1 - screened.energy};
    }
  }

  TESSERA_DEVICE Interaction<Real> operator()(Distance<Real> r, const Coefficients& c,
                                              Real charge_product, Real weight) const {
    const OnMesh counted = on_mesh(g_ewald * std::sqrt(r.squared));
    const Real inverse = inverse_sqrt(c.core_sq + r.squared);
    const Real bare = c.strength * charge_product * inverse;
    const Interaction<Real> full{bare * (weight - counted.force) * square(inverse),
                                 bare * (weight - counted.energy)};
    return full.only_if(r.squared < cutoff_sq);
  }
};

}  // namespace tessera
