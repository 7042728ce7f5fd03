#pragma once

#include "lib/pair/evaluator.h"

namespace tessera {

// lj/cubic, lj/gromacs and lj/smooth: past an inner cutoff, a quartic adds to or replaces the 12-6.
template <class Real>
struct SplicedLennardJones {
  static constexpr int terms = 5;

  struct alignas(4 * sizeof(Real)) Coefficients {
    Real four_epsilon, sigma_sq, cutoff_sq, offset;
    Real inner, inverse_cutoff;
    Real quartic[terms];  // in powers of (r - inner) / cutoff
  };

  Real continues;  // 1 if the quartic is added, else 0

  // `series` is in powers of r - inner.
  static Coefficients coefficients(Real epsilon, Real sigma, Real inner, Real cutoff_sq,
                                   Real offset, const Real (&series)[terms]) {
    const Real cutoff = std::sqrt(cutoff_sq);
    Coefficients c{4 * epsilon, square(sigma), cutoff_sq, offset, inner, 1 / cutoff, {}};
    for (int n = 0; n < terms; ++n) c.quartic[n] = series[n] * std::pow(cutoff, n);
    return c;
  }

  TESSERA_DEVICE Interaction<Real> operator()(Distance<Real> r, const Coefficients& c) const {
    const Real t = (r.value() - c.inner) * c.inverse_cutoff;
    Real energy = c.quartic[terms - 1];
    Real slope = 0;
    for (int n = terms - 2; n >= 0; --n) {
      slope = slope * t + energy;
      energy = energy * t + c.quartic[n];
    }
    const bool outside = r.squared > square(c.inner);
    const auto splice =
        Interaction<Real>{-slope * c.inverse_cutoff * r.inverse, energy}.only_if(outside);

    const Real ratio_2 = c.sigma_sq * r.inverse_squared;
    const Real ratio_6 = square(ratio_2) * ratio_2;
    const Real attraction = c.four_epsilon * ratio_6 * (outside ? continues : 1);
    const Interaction<Real> full{
        attraction * (12 * ratio_6 - 6) * r.inverse_squared + splice.force_over_r,
        attraction * (ratio_6 - 1) + splice.energy - c.offset};
    return full.only_if(r.squared < c.cutoff_sq);
  }
};

}  // namespace tessera
