// Lennard-Jones potentials with a soft core (Beutler et al., 1994): (r / sigma)^6 becomes
// core + (r / sigma)^6, so they are finite at zero distance.
#pragma once

#include "lib/pair/potentials/charmm_switch.h"

namespace tessera {

// Forces need only the first four, which load in one access.
template <class Real>
struct alignas(4 * sizeof(Real)) SoftCoreCoefficients {
  Real strength;  // epsilon lambda^n
  Real inverse_sigma_sq;
  Real core;  // alpha (1 - lambda)^2
  Real cutoff_sq;
  Real offset;
};

// The softened sixth power, core + (r / sigma)^6.
template <class Real>
struct SoftSixthPower {
  Real inverse;
  Real logarithmic_slope;  // its derivative, over itself and over 6 r

  TESSERA_DEVICE SoftSixthPower(Real r_squared, const SoftCoreCoefficients<Real>& c) {
    const Real ratio_2 = r_squared * c.inverse_sigma_sq;
    inverse = reciprocal(c.core + square(ratio_2) * ratio_2);
    logarithmic_slope = square(ratio_2) * inverse * c.inverse_sigma_sq;
  }
};

template <class Real>
struct SoftCoreLennardJones {
  using Coefficients = SoftCoreCoefficients<Real>;

  TESSERA_DEVICE Interaction<Real> operator()(Distance<Real> r, const Coefficients& c) const {
    const SoftSixthPower<Real> s(r.squared, c);
    const Real attraction = c.strength * s.inverse;
    const Interaction<Real> full{attraction * (48 * s.inverse - 24) * s.logarithmic_slope,
                                 attraction * (4 * s.inverse - 4) - c.offset};
    return full.only_if(r.squared < c.cutoff_sq);
  }
};

// The 12-6 or 9-6 form, with or without CHARMM's switch, so that the rarer styles share kernels.
template <class Real>
struct SoftCoreMie {
  using Coefficients = SoftCoreCoefficients<Real>;

  Real repulsive_power;
  Real repulsion, attraction;  // at sigma, over epsilon
  CharmmSwitch<Real> fade;

  static SoftCoreMie with_power(int power, CharmmSwitch<Real> fade = {}) {
    return power == 9 ? SoftCoreMie{9, 2, 3, fade} : SoftCoreMie{12, 4, 4, fade};
  }

  TESSERA_DEVICE Interaction<Real> operator()(Distance<Real> r, const Coefficients& c) const {
    const SoftSixthPower<Real> s(r.squared, c);
    const Real push = repulsion * (repulsive_power == 9 ? std::sqrt(s.inverse) : s.inverse);
    const Real scale = c.strength * s.inverse;
    const Real energy = scale * (push - attraction);
    const Real force = scale * (repulsive_power * push - 6 * attraction) * s.logarithmic_slope;
    const Real progress = fade.progress(r.squared);
    const Real kept = fade.value(progress);
    const Real from_switch = energy * (12 * progress * (1 - progress)) * fade.inverse_width;
    const Interaction<Real> full{force * kept + from_switch, energy * kept - c.offset};
    return full.only_if(r.squared < c.cutoff_sq);
  }
};

}  // namespace tessera
