#pragma once

#include "lib/meso/evaluator.h"

namespace tessera {

struct SummedType {
  bool is_summed;
  double own_weight;
};

// The density at each particle, as a weighted sum of the masses around it.
template <class Real>
struct DensitySum : MesoEvaluator {
  static constexpr FieldSet fields{field::mass, field::density};
  static constexpr bool pushes = false;
  static constexpr bool sets_density = true;

  using Material = SummedType;
  // The weight is that at the centre times (1 - q^2)^4 for SPH, and Lucy's (1 + 3q) (1 - q)^3 for
  // many-body DPD.
  struct alignas(16) Coefficients {
    Real cutoff_sq, inverse_cutoff_sq, central_weight, is_lucy;
  };

  static TESSERA_DEVICE void add(const MesoPair<Real>& pair, Site /*own*/, Site /*other*/,
                                 const Coefficients& c, MesoTotals<Real>& total) {
    const Real q_squared = pair.r_squared * c.inverse_cutoff_sq;
    Real shape = square(square(1 - q_squared));
    if (c.is_lucy != 0) {
      const Real q = std::sqrt(q_squared);
      shape = (1 + 3 * q) * (1 - q) * square(1 - q);
    }
    total.density += static_cast<Real>(*pair.other_mass) * c.central_weight * shape;
  }
};

}  // namespace tessera
