#pragma once

#include <algorithm>

#include "force.h"
#include "lib/pair/potential.h"
#include "src/lammps/hybrids.h"

namespace tessera {

// Those of special_bonds, or a sub-style's own.
inline SpecialWeights<double> special_weights_of(const LAMMPS_NS::Force& force,
                                                 const LAMMPS_NS::Pair& pair) {
  SpecialWeights<double> weights{};
  std::copy_n(force.special_lj, 4, weights.vdw);
  std::copy_n(force.special_coul, 4, weights.coulomb);
  if (const auto sub = as_sub_style(*force.pair, pair)) {
    if (sub->special_lj != nullptr) std::copy_n(sub->special_lj, 4, weights.vdw);
    if (sub->special_coul != nullptr) std::copy_n(sub->special_coul, 4, weights.coulomb);
  }
  return weights;
}

}  // namespace tessera
