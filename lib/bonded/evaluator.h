// A bonded evaluator is a struct template on the real type. Its members are one type's
// coefficients, all of them Real, and it has
//
//   static constexpr int members;             2, 3 or 4
//   static constexpr bool needs_double;       whether float would lose too many digits
//   Bonded<Real, members> operator()(const Vec3<Real> (&at)[members], const Group&) const
//
// `at` holds the members' positions relative to the first.
#pragma once

#include "atoms/halt.h"
#include "atoms/journal.h"
#include "atoms/sites.h"
#include "bonded/topology.h"
#include "runtime/intrinsics.h"

namespace tessera {

template <class Real, int members>
struct Bonded {
  Vec3<Real> force[members];
  Real energy;
  Real coulomb_energy = 0;
  // For the kernel to pass on to the user, with `value`.
  bool warn = false;
  bool fatal = false;
  Real value = 0;
};

// Lennard-Jones coefficients between the ends of a torsion.
template <class Real>
struct alignas(2 * sizeof(Real)) EndPair {
  Real four_epsilon;
  Real sigma_sq;
};

// What an evaluator may look up besides positions.
struct Group {
  const Members& members;
  const double* charge;
  const int* type;
  const EndPair<double>* end_pairs;  // atom types x atom types
  int atom_types;
};

template <class Real>
TESSERA_DEVICE Bonded<Real, 2> along_bond(Vec3<Real> second, Real force_over_r, Real energy) {
  return {{second * -force_over_r, second * force_over_r}, energy};
}

}  // namespace tessera
