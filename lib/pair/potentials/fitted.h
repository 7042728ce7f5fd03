// The evaluators of the styles that are done by a fitted table; see lib/pair/fitted/curve.h.
#pragma once

#include <cstdint>

#include "lib/pair/potentials/ewald_coulomb.h"

namespace tessera {

// One row of a curve, in rising powers of end / r^2 - 1, where `end` is the row's outer r^2. That
// needs no unit, and makes an even power of 1 / r a polynomial whose terms all have one sign.
template <class Real>
struct alignas(16) FittedRow {
  static constexpr int terms = std::is_same_v<Real, float> ? 8 : 12;

  Real coefficient[terms];

  TESSERA_DEVICE Real at(Real u) const {
    Real sum = coefficient[terms - 1];
    for (int k = terms - 2; k >= 0; --k) sum = sum * u + coefficient[k];
    return sum;
  }
};

inline constexpr int max_curve_breaks = 3;

// Where a curve's rows are, and the factor on it.
template <class Real>
struct alignas(16) CurvePlace {
  Real cutoff_sq;
  Real breaks[max_curve_breaks];  // the unused ones are at the cutoff
  Real scale;
  int row_at_core;                       // the first one outside the core, if there were no breaks
  std::int16_t core_shift, outer_shift;  // from the bits of r^2 to its cell
  int kinds;                             // its type pair's first entry in the arrays by PairKind

  template <class Other>
  explicit operator CurvePlace<Other>() const {
    const auto to = [](Real value) { return static_cast<Other>(value); };
    return {to(cutoff_sq), {to(breaks[0]), to(breaks[1]), to(breaks[2])},
            to(scale),     row_at_core,
            core_shift,    outer_shift,
            kinds};
  }
};

// What one kind of pair takes from an EwaldTable.
struct alignas(16) EwaldShare {
  double factor;
  double left_out;  // of the bare Coulomb term: 1 less the special weight
};

// The CPU's linear table for an Ewald sum or its like, which only double precision reads.
struct EwaldTable {
  // Null, or all lines of the force times r, then of the energy, then of the bare term.
  const EwaldLine* lines;
  const EwaldShare* shares;
  double inner_sq, cutoff_sq;
  int mask, shift;
  // The lj/long family rounds the left-out term to a float, and the other styles r^2.
  bool rounds_left_out;
};

// The device arrays of all curves of one part of a style. Energies lie apart from the virials, so
// that a kernel without them does not load them.
struct FittedArrays {
  const void* virials;   // FittedRow<Real>
  const void* energies;  // likewise
  const void* by_kind;   // CurvePlace<Real>
  EwaldTable ewald;
};

template <class Real>
struct DistanceOfKind {
  Distance<Real> r;
  int kind;
};

// The part of a style that does not depend on the charges. The operators are in fitted_lookup.h,
// which only kernel sources can include.
template <class Real>
struct Fitted {
  using Coefficients = CurvePlace<Real>;

  FittedArrays arrays;
  Real inner_sq, inverse_inner_sq, core_sq;

  Fitted(const FittedArrays& arrays, double inner_sq, double core_sq)
      : arrays(arrays),
        inner_sq(static_cast<Real>(inner_sq)),
        inverse_inner_sq(static_cast<Real>(1 / inner_sq)),
        core_sq(static_cast<Real>(core_sq)) {}
  template <class Other>
  explicit Fitted(const Fitted<Other>& other)
      : Fitted(other.arrays, other.inner_sq, other.core_sq) {}

  TESSERA_DEVICE Interaction<Real> operator()(Distance<Real> r, const Coefficients& c) const {
    return evaluate(r, c, 0, 1);
  }
  TESSERA_DEVICE Interaction<Real> operator()(DistanceOfKind<Real> pair,
                                              const Coefficients& c) const {
    return evaluate(pair.r, c, pair.kind, 1);
  }

  TESSERA_DEVICE Interaction<Real> evaluate(Distance<Real> r, const Coefficients& plain, int kind,
                                            Real factor) const;
};

// The part that goes with the product of the charges. Beside it, each kind of special pair has
// curves of its own in both parts, so the kernels' weights serve only to tell the kind.
template <class Real>
struct FittedCoulomb {
  using Coefficients = CurvePlace<Real>;

  Fitted<Real> curves;

  explicit FittedCoulomb(const Fitted<Real>& curves) : curves(curves) {}
  template <class Other>
  explicit FittedCoulomb(const FittedCoulomb<Other>& other) : curves(other.curves) {}

  static constexpr double weight_of_kind(int kind) { return kind + 1; }
  static TESSERA_DEVICE int kind_of_weight(Real weight) { return static_cast<int>(weight) - 1; }

  TESSERA_DEVICE Interaction<Real> operator()(Distance<Real> r, const Coefficients& c,
                                              Real charge_product, Real weight) const {
    return curves.evaluate(r, c, kind_of_weight(weight), charge_product);
  }
  TESSERA_DEVICE DistanceOfKind<Real> vdw_distance(Distance<Real> r, Real weight) const {
    return {r, kind_of_weight(weight)};
  }
};

}  // namespace tessera
