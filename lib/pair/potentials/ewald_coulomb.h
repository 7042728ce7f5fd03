// The real-space part of an Ewald sum. A special weight w leaves (w - erf(g r)) / r, because the
// mesh has counted the whole pair.
#pragma once

#include "lib/pair/evaluator.h"

namespace tessera {

// One interval of one of LAMMPS's Coulomb tables, per unit of charge product. Lanes read intervals
// all over a table, so its size decides the speed.
struct alignas(16) EwaldLine {
  double at_zero, slope;

  TESSERA_HOST_DEVICE double at(double r_squared) const { return at_zero + slope * r_squared; }
};

template <class Real>
struct EwaldCoulomb;

// Uses the CPU's table and its series for erfc, so that the results agree to round-off.
template <>
struct EwaldCoulomb<double> {
  using Coefficients = NoCoefficients;

  double g_ewald;
  double cutoff_sq;
  // On the device, or null: all lines of the force times r, then of the energy, then of 1 / r.
  const EwaldLine* table;
  double table_inner_sq;
  int table_mask;
  int table_shift;

  TESSERA_DEVICE Interaction<double> operator()(Distance<double> r, const Coefficients& /*unused*/,
                                                double charge_product, double weight) const {
    const bool inside = r.squared < cutoff_sq;
    double force_times_r = 0;
    double energy = 0;
    double bare = r.inverse;
    if (table != nullptr) {
      // Lanes past the cutoff all read one line, which costs less than a branch.
      const auto rounded = static_cast<float>(r.squared);
      const auto line = static_cast<unsigned>(inside ? bit_cast<int>(rounded) & table_mask : 0);
      const unsigned lines = (static_cast<unsigned>(table_mask) >> table_shift) + 1;
      const auto read = [&](unsigned part) {
        return EwaldLine(table[part * lines + (line >> table_shift)]).at(rounded);
      };
      force_times_r = read(0);
      energy = read(1);
      if (weight != 1) bare = read(2);
    }
    if (inside && (table == nullptr || r.squared <= table_inner_sq)) {
      bare = r.inverse;
      // Abramowitz and Stegun 7.1.26, and 2 / sqrt(pi) to the CPU's nine digits.
      const double z = g_ewald * r.squared * r.inverse;
      const double gaussian = std::exp(-z * z);
      const double t = 1 / (1 + 0.3275911 * z);
      const double series =
          0.254829592 +
          t * (-0.284496736 + t * (1.421413741 + t * (-1.453152027 + t * 1.061405429)));
      energy = t * series * gaussian * r.inverse;
      force_times_r = energy + 1.12837917 * g_ewald * gaussian;
    }
    if (weight != 1) {
      force_times_r -= (1 - weight) * bare;
      energy -= (1 - weight) * bare;
    }
    const Interaction<double> full{charge_product * force_times_r * r.inverse_squared,
                                   charge_product * energy};
    return full.only_if(inside);
  }
};

// Subtracts the smooth long-range part, as a rational function of (g r)^2. That needs no exp, and
// loses no digits for a special pair at tiny distance.
template <>
struct EwaldCoulomb<float> {
  using Coefficients = NoCoefficients;

  // The fits hold to here, where the screened force is 5e-7 of the bare one.
  static constexpr double max_z_sq = 16;

  float g, g_sq, g_cubed;
  float cutoff_sq;
  float screened_sq;

  explicit EwaldCoulomb(const EwaldCoulomb<double>& exact)
      : g(static_cast<float>(exact.g_ewald)),
        g_sq(static_cast<float>(square(exact.g_ewald))),
        g_cubed(static_cast<float>(square(exact.g_ewald) * exact.g_ewald)),
        cutoff_sq(static_cast<float>(exact.cutoff_sq)),
        screened_sq(static_cast<float>(min(exact.cutoff_sq, max_z_sq / square(exact.g_ewald)))) {}

  // erf(z) / z, as a function of t = z^2: a minimax fit, good to 3e-8.
  static TESSERA_DEVICE float smooth_energy(float t) {
    const float above =
        1.12837911F +
        t * (0.193545878F +
             t * (0.05310186F + t * (0.00388338161F + t * (0.000284567242F + t * 1.98678208e-6F))));
    const float below =
        1 +
        t * (0.504858136F +
             t * (0.115350343F + t * (0.0152073251F + t * (0.0011855812F + t * 3.74202427e-5F))));
    return above * reciprocal(below);
  }

  // -(1 / z) d/dz of the above: a minimax fit, good to 2e-8.
  static TESSERA_DEVICE float smooth_force(float t) {
    const float above =
        0.752252758F + t * (-0.0129375923F +
                            t * (0.0192916207F + t * (0.000269457931F +
                                                      t * (0.000100527781F + t * 7.87166414e-7F))));
    const float below =
        1 + t * (0.582800984F +
                 t * (0.161043346F +
                      t * (0.0276453681F +
                           t * (0.00323731359F + t * (0.000256802159F + t * 1.48923791e-5F)))));
    return above * reciprocal(below);
  }

  TESSERA_DEVICE Interaction<float> operator()(Distance<float> r, const Coefficients& /*unused*/,
                                               float charge_product, float weight) const {
    const float z_sq = g_sq * r.squared;
    const float bare = weight == 1 ? r.inverse : weight * r.inverse;
    const bool screened = r.squared < screened_sq;
    const Interaction<float> unit{bare * r.inverse_squared - g_cubed * smooth_force(z_sq),
                                  bare - g * smooth_energy(z_sq)};
    // Past the fits erf is 1. For a plain pair the weight is a constant, and this is compiled away.
    const float rest = weight != 1 && r.squared < cutoff_sq ? (weight - 1) * r.inverse : 0;
    const float rest_force = weight != 1 ? rest * r.inverse_squared : 0;
    return {charge_product * (screened ? unit.force_over_r : rest_force),
            charge_product * (screened ? unit.energy : rest)};
  }
};

// With the factor for each type pair that fix adapt may change.
template <class Real>
struct ScaledEwaldCoulomb : EwaldCoulomb<Real> {
  struct Coefficients {
    Real scale;
  };

  explicit ScaledEwaldCoulomb(const EwaldCoulomb<double>& exact) : EwaldCoulomb<Real>(exact) {}

  TESSERA_DEVICE Interaction<Real> operator()(Distance<Real> r, const Coefficients& c,
                                              Real charge_product, Real weight) const {
    return EwaldCoulomb<Real>::operator()(r, {}, c.scale* charge_product, weight);
  }
};

}  // namespace tessera
