// What Gay-Berne and RE-squared share: the gap between two ellipsoids, and the depth of their well.
//
// The vector r points from the first particle to the second. No potential differentiates by the
// second particle's orientation: the torque on it follows from the balance of angular momentum.
#pragma once

#include "lib/ellipsoid/symmetric.h"

namespace tessera {

// The derivatives of a scalar by r, and by the angles through which the first particle is rotated.
template <class Real>
struct Gradient {
  Vec3<Real> by_r;
  Vec3<Real> by_rotation;

  TESSERA_DEVICE Gradient operator+(const Gradient& b) const {
    return {by_r + b.by_r, by_rotation + b.by_rotation};
  }
  TESSERA_DEVICE Gradient operator*(Real s) const { return {by_r * s, by_rotation * s}; }
};

template <class Real>
struct PairEnergy {
  Real value;
  Gradient<Real> gradient;
  bool singular;
};

// Lengths are in the kernels' own unit.
template <class Real>
struct alignas(16) FormCoefficients {
  Real epsilon;
  Real sigma;
  Real cutoff_sq;
  Real offset;
  // Only Gay-Berne uses these.
  Real eta_numerator;
  Real sphere_radius_sq;
  Real sphere_well;
  Real unused;
};

template <class Real>
struct Separation {
  Vec3<Real> r;
  Real length;
  Real inverse_length;

  TESSERA_DEVICE explicit Separation(Vec3<Real> r) : r(r) {
    inverse_length = inverse_sqrt(norm_sq(r));
    length = norm_sq(r) * inverse_length;
  }
};

// The estimate h = |r| (1 - (r G^-1 r / 2)^-1/2) of the distance between the surfaces. `own` is the
// first particle's part of G.
template <class Real>
struct Gap {
  Real width;
  Gradient<Real> gradient;

  TESSERA_DEVICE Gap(const Separation<Real>& s, const Inverse<Real>& g, const Tensor<Real>& own) {
    const Vec3<Real> kappa = g.cofactors * s.r * reciprocal(g.determinant);
    const Real filled = inverse_sqrt(dot(s.r, kappa) / 2);
    const Real slope = s.length * filled * square(filled) / 2;
    width = s.length * (1 - filled);
    gradient = {s.r * ((1 - filled) * s.inverse_length) + kappa * slope,
                cross(kappa, own * kappa) * slope};
  }
};

// 2 r B^-1 r / r^2. `own` is the first particle's part of B.
template <class Real>
struct WellDepth {
  Real value;
  Gradient<Real> gradient;

  TESSERA_DEVICE WellDepth(const Separation<Real>& s, const Inverse<Real>& b,
                           const Tensor<Real>& own) {
    const Vec3<Real> iota = b.cofactors * s.r * reciprocal(b.determinant);
    const Real factor = 2 * square(s.inverse_length);
    value = factor * dot(s.r, iota);
    gradient = {iota * (2 * factor) - s.r * (value * factor),
                cross(iota, own * iota) * (2 * factor)};
  }
};

}  // namespace tessera
