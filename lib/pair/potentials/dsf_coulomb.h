#pragma once

#include "lib/pair/evaluator.h"

namespace tessera {

// The damped shifted force of Fennell and Gezelter. A special weight w takes away (1 - w) / r.
template <class Real>
struct DsfCoulomb {
  using Coefficients = NoCoefficients;

  Real damping, cutoff_sq;
  Real energy_shift, force_shift;

  TESSERA_DEVICE Interaction<Real> operator()(Distance<Real> r, const Coefficients& /*unused*/,
                                              Real charge_product, Real weight) const {
    const Real z = damping * r.value();
    const Real gaussian = std::exp(-z * z);
    // The CPU's erfc: Abramowitz and Stegun 7.1.26.
    const Real t = reciprocal(1 + Real{0.3275911} * z);
    const Real series =
        Real{0.254829592} +
        t * (Real{-0.284496736} +
             t * (Real{1.421413741} + t * (Real{-1.453152027} + t * Real{1.061405429})));
    const Real damped = (t * series * gaussian - (1 - weight)) * r.inverse;
    const Real ramp = force_shift * r.value();
    const Interaction<Real> unit{
        (damped + Real{M_2_SQRTPI} * damping * gaussian + ramp) * r.inverse_squared,
        damped - energy_shift - ramp};
    return (unit * charge_product).only_if(r.squared < cutoff_sq);
  }
};

}  // namespace tessera
