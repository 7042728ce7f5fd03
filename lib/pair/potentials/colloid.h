#pragma once

#include "lib/atoms/interrupt.h"
#include "lib/pair/evaluator.h"

namespace tessera {

// Lennard-Jones integrated over spheres, after Everaers and Ejtehadi. A radius of zero makes a
// point. The terms nearly cancel between distant spheres, so they are summed in double in both
// precisions.
template <class Real>
struct Colloid {
  struct alignas(2 * sizeof(Real)) Coefficients {
    Real hamaker, sigma;
    Real large_radius, small_radius;
    Real cutoff_sq, offset;
  };

  Interrupt* interrupt;

  explicit Colloid(Interrupt* raised_on_overlap) : interrupt(raised_on_overlap) {}
  template <class Other>
  explicit Colloid(const Colloid<Other>& other) : interrupt(other.interrupt) {}

  // In colloid_overlap.h, which only kernel sources can include.
  TESSERA_DEVICE void report_overlap() const;

  // These three give energies in Hamaker constants.
  static TESSERA_DEVICE Interaction<double> points(double r_sq, double sigma_3) {
    const double ratio_6 = square(sigma_3) / (square(r_sq) * r_sq);
    return {ratio_6 * (2 * ratio_6 - 1) / (6 * r_sq), ratio_6 * (ratio_6 - 1) / 36};
  }

  static TESSERA_DEVICE Interaction<double> sphere_and_point(double r_sq, double sigma_3,
                                                             double radius) {
    const double a_sq = square(radius);
    const double inverse = 1 / (a_sq - r_sq);
    const double scaled_3 = sigma_3 * square(inverse) * inverse;
    const double common = radius * a_sq * scaled_3;
    const double in_force = 2 * (a_sq + r_sq) * (a_sq * (5 * a_sq + 22 * r_sq) + 5 * square(r_sq));
    const double in_energy =
        a_sq * (a_sq * (a_sq / 3 + 3 * r_sq) + 4.2 * square(r_sq)) + square(r_sq) * r_sq;
    return {4.0 / 15 * common * (in_force * square(scaled_3) - 5) * inverse,
            2.0 / 9 * common * (1 - in_energy * square(scaled_3))};
  }

  static TESSERA_DEVICE Interaction<double> spheres(double r_sq, double sigma_3, double first,
                                                    double second) {
    const double r = std::sqrt(r_sq);
    const double product = first * second;
    // The repulsion has a term for each of the four distances between surfaces along the axis.
    double series = 0;
    double decline = 0;
    for (int k = 0; k < 4; ++k) {
      const double sign = k < 2 ? 1 : -1;
      const double span = (k % 2 == 0 ? 1 : -1) * (first + sign * second);
      const double gap = r + span;
      const double inverse = 1 / gap;
      const double inverse_7 = square(square(inverse) * inverse) * inverse;
      series += (sign * gap * (gap + 5 * span) + 30 * product) * inverse_7;
      decline += 5 * (sign * (gap + 6 * span) + 42 * product * inverse) * inverse_7;
    }
    const double strength = square(sigma_3) / 37800;
    const double repulsion = strength * series / r;
    const double outer = 1 / ((r - first - second) * (r + first + second));
    const double inner = 1 / ((r - first + second) * (r + first - second));
    const double pull = ((2 * product * outer - 1) * outer + (2 * product * inner + 1) * inner) / 3;
    return {(repulsion + strength * decline) / r_sq - pull,
            repulsion - (2 * product * (outer + inner) + std::log(inner / outer)) / 6};
  }

  TESSERA_DEVICE Interaction<Real> operator()(Distance<Real> r, const Coefficients& c) const {
    if (!(r.squared < c.cutoff_sq)) return {};
    const double sigma_3 = square<double>(c.sigma) * c.sigma;
    const double r_sq = r.squared;
    const double large = c.large_radius;
    const double small = c.small_radius;
    if (large > 0 && r_sq <= square(large + small)) {
      report_overlap();
      return {};
    }
    const Interaction<double> unit = large == 0   ? points(r_sq, sigma_3)
                                     : small == 0 ? sphere_and_point(r_sq, sigma_3, large)
                                                  : spheres(r_sq, sigma_3, large, small);
    return {static_cast<Real>(c.hamaker * unit.force_over_r),
            static_cast<Real>(c.hamaker * unit.energy - c.offset)};
  }
};

}  // namespace tessera
