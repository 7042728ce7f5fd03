#pragma once

#include "lib/pair/potentials/charmm_coulomb.h"
#include "lib/pair/potentials/charmm_force_switch.h"
#include "lib/pair/potentials/charmm_lennard_jones.h"
#include "pair_lj_charmm_coul_charmm.h"
#include "pair_lj_charmm_coul_long.h"
#include "pair_lj_charmmfsw_coul_long.h"
#include "src/styles/pair/pair_gpu.h"

namespace tessera {

struct LjCharmmCoulCharmm final : PairGPU<LjCharmmCoulCharmm, LAMMPS_NS::PairLJCharmmCoulCharmm,
                                          CharmmLennardJones, CharmmCoulomb> {
  using PairGPU::PairGPU;

  Vdw vdw() const { return {CharmmSwitch<double>::between(cut_lj_inner, cut_lj)}; }
  Vdw::Coefficients vdw_coefficients(int i, int j) const {
    return {4 * epsilon[i][j], square(sigma[i][j])};
  }
  Coulomb coulomb() const { return {CharmmSwitch<double>::between(cut_coul_inner, cut_coul)}; }
};

struct LjCharmmCoulLong final
    : PairGPU<LjCharmmCoulLong, LAMMPS_NS::PairLJCharmmCoulLong, CharmmLennardJones, EwaldCoulomb> {
  using PairGPU::PairGPU;

  Vdw vdw() const { return {CharmmSwitch<double>::between(cut_lj_inner, cut_lj)}; }
  Vdw::Coefficients vdw_coefficients(int i, int j) const {
    return {4 * epsilon[i][j], square(sigma[i][j])};
  }
};

struct LjCharmmfswCoulLong final : PairGPU<LjCharmmfswCoulLong, LAMMPS_NS::PairLJCharmmfswCoulLong,
                                           CharmmForceSwitch, EwaldCoulomb> {
  using PairGPU::PairGPU;

  Vdw vdw() const { return Vdw::between(cut_lj_inner, cut_lj); }
  Vdw::Coefficients vdw_coefficients(int i, int j) const {
    return {4 * epsilon[i][j], square(sigma[i][j])};
  }
};

}  // namespace tessera
