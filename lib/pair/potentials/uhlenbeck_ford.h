#pragma once

#include "lib/pair/evaluator.h"

namespace tessera {

// -epsilon ln(1 - exp(-(r / sigma)^2)).
template <class Real>
struct UhlenbeckFord {
  struct Coefficients {
    Real epsilon, inverse_sigma_sq;
    Real force_scale;  // as on the CPU, it leaves the energy alone
    Real cutoff_sq, offset;
  };

  TESSERA_DEVICE Interaction<Real> operator()(Distance<Real> r, const Coefficients& c) const {
    const Real exponent = -r.squared * c.inverse_sigma_sq;
    const Real gaussian = std::exp(exponent);
    // Each form keeps the digits at one end of the range.
    const Real rest = -std::expm1(exponent);
    const Real logarithm = gaussian < rest ? std::log1p(-gaussian) : std::log(rest);
    const Interaction<Real> full{
        2 * c.force_scale * c.epsilon * c.inverse_sigma_sq * gaussian / rest,
        -c.epsilon * logarithm - c.offset};
    return full.only_if(r.squared < c.cutoff_sq);
  }
};

}  // namespace tessera
