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

#include "lib/atoms/box.h"
#include "lib/atoms/interrupt.h"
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
  Real value = 0;
  InterruptCause failure = InterruptCause::none;

  // Adds forces, given the energy's gradient with respect to the vector from `tail` to `head`.
  TESSERA_DEVICE void pull(int head, int tail, Vec3<Real> by_link) {
    force[head] -= by_link;
    force[tail] += by_link;
  }
};

// The result of an angle with a part that the per-atom tallies give to its two ends alone.
template <class Real>
struct BondedWithEnds : Bonded<Real, 3> {
  Real end_energy;
  Vec3<Real> end_force;  // on the last member
};

// A cause that KernelErrors has given out, as a coefficient.
template <class Real>
struct BondedFailure {
  Real code;

  static BondedFailure of(InterruptCause cause) {
    return {static_cast<Real>(static_cast<int>(cause))};
  }
  TESSERA_DEVICE InterruptCause cause() const {
    return static_cast<InterruptCause>(static_cast<int>(code));
  }
};

// What an evaluator may look up besides positions.
struct Group {
  const int* atoms;
  const double* charge;
  const int* type;
  const int* id;
  const Box* box;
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

// Whether each member is taken in the image nearest to the one before it, rather than to the
// group's holder. That differs only in a tiny box.
template <class Evaluator>
inline constexpr bool takes_nearest_links = false;

// Whether it takes the direction of the first member's dipole in place of the Group, and gives a
// torque on that member too.
template <class Evaluator>
inline constexpr bool turns_dipole = false;

// By LAMMPS's rule, which in a tilted box takes one axis after the other.
TESSERA_DEVICE Vec3d nearest_image(const Box& box, Vec3d separation) {
  if (!box.beyond_half_box(separation)) return separation;
  for (int axis = 2; axis >= 0; --axis) {
    Vec3d images{};
    images.set(axis, box.periodic[axis] * std::rint(separation[axis] / box.cell.diagonal()[axis]));
    separation -= box.cell * images;
  }
  return separation;
}

template <class Real>
TESSERA_DEVICE Bonded<Real, 2> along_bond(Vec3<Real> second, Real force_over_r, Real energy) {
  return {{second * -force_over_r, second * force_over_r}, energy};
}

}  // namespace tessera
