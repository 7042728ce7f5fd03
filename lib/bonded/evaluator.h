// A bonded evaluator is a struct template on the real type. Its members are one type's
// coefficients, all of them Real, and it has
//
//   static constexpr int members;             2 to 5
//   static constexpr bool needs_double;       whether float would lose too many digits
//   Bonded<Real, members> operator()(const Vec3<Real> (&at)[members], const Group&) const
//
// `at` holds the members' positions relative to the first. An evaluator with any number of
// coefficients also names a type Row, of nothing but Real values, and takes a GroupWithRows<Row>.
#pragma once

#include <type_traits>

#include "lib/runtime/intrinsics.h"
#include "lib/runtime/vec.h"

namespace tessera {

// An evaluator's result for one group of atoms.
template <class Real, int members>
struct Bonded {
  Vec3<Real> force[members];
  Real energy;
  Real coulomb_energy = 0;
  // An overstretched FENE bond, which the kernel reports with its length in `value`.
  bool warn = false;
  bool fatal = false;
  Real value = 0;

  // Adds forces, given the energy's gradient with respect to the vector from `tail` to `head`.
  TESSERA_DEVICE void pull(int head, int tail, Vec3<Real> by_link) {
    force[head] -= by_link;
    force[tail] += by_link;
  }
};

// What an evaluator may look up besides positions.
struct Group {
  const int* atoms;
  const double* charge;
  const int* type;
};

template <class Row>
struct GroupWithRows : Group {
  const Row* rows;  // those of the group's type
};

struct NoRow {};

template <class Evaluator, class = void>
struct RowType {
  using Row = NoRow;
};
template <class Evaluator>
struct RowType<Evaluator, std::void_t<typename Evaluator::Row>> {
  using Row = typename Evaluator::Row;
};
template <class Evaluator>
using RowOf = typename RowType<Evaluator>::Row;

template <class Real>
TESSERA_DEVICE Bonded<Real, 2> along_bond(Vec3<Real> second, Real force_over_r, Real energy) {
  return {{second * -force_over_r, second * force_over_r}, energy};
}

}  // namespace tessera
