#pragma once

#include "lib/pair/potentials/ewald_coulomb.h"

namespace tessera {

// The real-space part of an Ewald sum of charges that are smeared out exponentially.
template <class Real>
struct SlaterCoulomb {
  struct Coefficients {
    Real scale;
  };

  EwaldCoulomb<Real> points;
  Real decay_rate;

  SlaterCoulomb(double g_ewald, double cutoff, double decay_length)
      : points{g_ewald, square(cutoff), nullptr, 0, 0, 0}, decay_rate(2 / decay_length) {}

  template <class Other>
  explicit SlaterCoulomb(const SlaterCoulomb<Other>& exact)
      : points(exact.points), decay_rate(static_cast<Real>(exact.decay_rate)) {}

  TESSERA_DEVICE Interaction<Real> operator()(Distance<Real> r, const Coefficients& c,
                                              Real charge_product, Real weight) const {
    const Real x = decay_rate * r.value();
    const Real decay = std::exp(-x);
    Real enclosed = 1 - decay * (1 + x * (1 + x / 2));
    // Where beads overlap, that difference cancels all of a float's digits, so use its series.
    if (std::is_same_v<Real, float> && x < 1) {
      Real series = 1;
      for (int n = 10; n > 3; --n) series = 1 + series * x * (Real{1} / n);
      enclosed = decay * square(x) * x * series / 6;
    }
    const Real product = c.scale * charge_product;
    const Real bare = weight * product * r.inverse;
    // A weight of zero leaves just what the mesh has counted.
    const Interaction<Real> mesh = points(r, {}, product, 0);
    const Interaction<Real> full{mesh.force_over_r + bare * enclosed * r.inverse_squared,
                                 mesh.energy + bare * (enclosed + decay * x * (1 + x) / 2)};
    return full.only_if(r.squared < points.cutoff_sq);
  }
};

}  // namespace tessera
