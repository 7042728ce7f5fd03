#pragma once

#include "lib/pair/potentials/integer_mie.h"
#include "lj_spica_common.h"
#include "pair_lj_spica.h"
#include "pair_lj_spica_coul_long.h"
#include "src/styles/pair/pair_gpu.h"

namespace tessera {

inline IntegerMie<double>::Coefficients spica_coefficients(int form, double epsilon, double sigma,
                                                           double cutoff_sq, double offset) {
  namespace forms = LAMMPS_NS::LJSPICAParms;
  const double strength = forms::lj_prefact[form] * epsilon;
  return {strength, strength, forms::lj_pow1[form], forms::lj_pow2[form], sigma, cutoff_sq, offset};
}

struct LjSpica final : PairGPU<LjSpica, LAMMPS_NS::PairLJSPICA, IntegerMie, None> {
  using PairGPU::PairGPU;

  Vdw::Coefficients vdw_coefficients(int i, int j) const {
    return spica_coefficients(lj_type[i][j], epsilon[i][j], sigma[i][j], cutsq[i][j], offset[i][j]);
  }
};

struct LjSpicaCoulLong final
    : PairGPU<LjSpicaCoulLong, LAMMPS_NS::PairLJSPICACoulLong, IntegerMie, EwaldCoulomb> {
  using PairGPU::PairGPU;

  Vdw::Coefficients vdw_coefficients(int i, int j) const {
    return spica_coefficients(lj_type[i][j], epsilon[i][j], sigma[i][j], cut_ljsq[i][j],
                              offset[i][j]);
  }
};

}  // namespace tessera
