#pragma once

#include "lib/pair/potential.h"
#include "lib/runtime/kernel.h"

namespace tessera {

template <class Real>
struct PairResult {
  Real force_over_r;
  Real vdw_energy;
  Real coulomb_energy;
};

// A Coulomb evaluator may alter the distance that the van der Waals one gets for the same pair.
template <class Coulomb, class = void>
inline constexpr bool sets_vdw_distance = false;
template <class Coulomb>
inline constexpr bool sets_vdw_distance<Coulomb, std::void_t<decltype(&Coulomb::vdw_distance)>> =
    true;

// A style's two evaluators and their coefficients, as the pair kernels call them for each pair.
template <class RealType, template <class> class Vdw, template <class> class Coulomb>
struct PotentialView {
  using Real = RealType;
  using VdwCoefficients = typename Vdw<Real>::Coefficients;
  using CoulombCoefficients = typename Coulomb<Real>::Coefficients;
  static constexpr bool has_vdw = !std::is_same_v<Vdw<Real>, None<Real>>;
  static constexpr bool has_coulomb = !std::is_same_v<Coulomb<Real>, None<Real>>;

  int types;
  Real coulomb_constant;
  Vdw<Real> vdw;
  Coulomb<Real> coulomb;
  const VdwCoefficients* vdw_coefficients;
  const CoulombCoefficients* coulomb_coefficients;
  SpecialWeights<Real> weights;
  Real far;          // beyond every cutoff, and beyond every listed slot
  Real closest;      // keeps 1 / r finite for a special pair at zero distance
  Real force_scale;  // Outputs::scale, narrowed on the host so that it takes no register

  template <class Coefficients>
  static TESSERA_DEVICE Coefficients coefficients(const Coefficients* table, int row, int column) {
    if constexpr (std::is_empty_v<Coefficients>) {
      return {};
    } else {
      return load(table + static_cast<unsigned>(row + column));
    }
  }

  // `row` is one atom's type times `types`; `charge_product` includes the Coulomb constant.
  TESSERA_DEVICE PairResult<Real> plain(Real r_squared, int row, int column, Real charge_product,
                                        Real vdw_weight = 1, Real coulomb_weight = 1) const {
    const auto r = Distance<Real>::from_squared(r_squared);
    Interaction<Real> dispersion{};
    Interaction<Real> electric{};
    if constexpr (has_vdw) {
      if constexpr (sets_vdw_distance<Coulomb<Real>>) {
        dispersion = vdw(coulomb.vdw_distance(r, coulomb_weight),
                         coefficients(vdw_coefficients, row, column));
      } else {
        dispersion = vdw(r, coefficients(vdw_coefficients, row, column));
      }
      // Where the weight is a constant 1 this is compiled away, which a bare product would not be.
      if (vdw_weight != 1) dispersion = (dispersion * vdw_weight).only_if(vdw_weight != 0);
    }
    if constexpr (has_coulomb) {
      electric = coulomb(r, coefficients(coulomb_coefficients, row, column), charge_product,
                         coulomb_weight);
    }
    const Real force = !has_coulomb ? dispersion.force_over_r
                       : !has_vdw   ? electric.force_over_r
                                    : dispersion.force_over_r + electric.force_over_r;
    return {force, dispersion.energy, electric.energy};
  }

  TESSERA_DEVICE PairResult<Real> of_kind(PairKind kind, Real r_squared, int row, int column,
                                          Real charge_product) const {
    const unsigned weight = static_cast<unsigned>(kind) % 4;
    // Not max(), which would hide a NaN.
    const Real kept = r_squared < closest * closest ? closest * closest : r_squared;
    return plain(kind == PairKind::excluded ? far * far : kept, row, column, charge_product,
                 weights.vdw[weight], weights.coulomb[weight]);
  }
};

}  // namespace tessera
