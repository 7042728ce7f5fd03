#pragma once

#include "lib/pair/potentials/ewald_coulomb.h"
#include "lib/pair/potentials/wolf_coulomb.h"

namespace tessera {

// In the /cs styles a shell may lie exactly on its core. Double keeps the two apart as the CPU
// does. Float need not: it clamps a special pair's distance, and its fits to erf hold at zero.
template <class Real>
TESSERA_DEVICE Distance<Real> kept_apart(Distance<Real> r) {
  return std::is_same_v<Real, float> ? r : Distance<Real>::from_squared(r.squared + Real{1e-20});
}

// The CPU adds this to the distance of a pair that may be a shell and its core.
inline constexpr double shell_margin = 1e-6;

// Whether the CPU takes a pair from its series, and not from its table.
TESSERA_DEVICE bool is_untabulated(const EwaldCoulomb<double>& ewald, double r_squared) {
  return r_squared < ewald.cutoff_sq &&
         (ewald.table == nullptr || r_squared <= ewald.table_inner_sq);
}

// The Ewald term of unit charges with the CPU's erfc for these styles, which is exact at zero.
TESSERA_DEVICE Interaction<double> shell_series(double g_ewald, double r_squared, double margin,
                                                double weight) {
  const double r = std::sqrt(r_squared) + margin;
  const double z = g_ewald * r;
  const double gaussian = std::exp(-z * z);
  const double t = 1 / (1 + 0.995473818 * z);
  const double u = 1 - t;
  const double series =
      -0.1335096380159268 +
      u * (-0.257839507 +
           u * (-0.137203639 + u * (-0.00888822059 + u * (-0.00580844129 + u * 0.114652755))));
  const double screened = t * (1 + u * series) * gaussian;
  return {
      (screened + 1.12837917 * z * gaussian - (1 - weight)) / (r * (r_squared + square(margin))),
      (screened - (1 - weight)) / r};
}

template <class Real>
struct CoreShellWolf : WolfCoulomb<Real> {
  using typename WolfCoulomb<Real>::Coefficients;
  using WolfCoulomb<Real>::WolfCoulomb;

  TESSERA_DEVICE Interaction<Real> operator()(Distance<Real> r, const Coefficients& c,
                                              Real charge_product, Real weight) const {
    return WolfCoulomb<Real>::operator()(kept_apart(r), c, charge_product, weight);
  }

  TESSERA_DEVICE Distance<Real> vdw_distance(Distance<Real> r, Real /*weight*/) const {
    return kept_apart(r);
  }
};

template <class Real>
struct CoreShellEwald : ScaledEwaldCoulomb<Real> {
  using typename ScaledEwaldCoulomb<Real>::Coefficients;
  using ScaledEwaldCoulomb<Real>::ScaledEwaldCoulomb;

  TESSERA_DEVICE Interaction<Real> operator()(Distance<Real> r, const Coefficients& c,
                                              Real charge_product, Real weight) const {
    const Distance<Real> apart = kept_apart(r);
    if constexpr (std::is_same_v<Real, double>) {
      if (is_untabulated(*this, apart.squared)) {
        return shell_series(this->g_ewald, apart.squared, weight < 1 ? shell_margin : 0, weight) *
               (c.scale * charge_product);
      }
    }
    return ScaledEwaldCoulomb<Real>::operator()(apart, c, charge_product, weight);
  }

  // On the CPU the margin for special pairs also enters the van der Waals term's 1 / r^2.
  TESSERA_DEVICE Distance<Real> vdw_distance(Distance<Real> r, Real weight) const {
    Distance<Real> apart = kept_apart(r);
    if constexpr (std::is_same_v<Real, double>) {
      if (weight < 1 && is_untabulated(*this, apart.squared)) {
        apart.inverse_squared = 1 / (apart.squared + square(shell_margin));
      }
    }
    return apart;
  }
};

}  // namespace tessera
