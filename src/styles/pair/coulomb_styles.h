#pragma once

#include "lib/pair/potentials/cut_coulomb.h"
#include "lib/pair/potentials/debye_coulomb.h"
#include "lib/pair/potentials/dsf_coulomb.h"
#include "pair_coul_cut.h"
#include "pair_coul_debye.h"
#include "pair_coul_dsf.h"
#include "pair_coul_long.h"
#include "pair_tip4p_long.h"
#include "src/styles/pair/water_gpu.h"

namespace tessera {

template <class Cpu>
struct CoulCut final : PairGPU<CoulCut<Cpu>, Cpu, None, CutCoulomb> {
  using CoulCut::PairGPU::PairGPU;

  CutCoulomb<double>::Coefficients coulomb_coefficients(int i, int j) const {
    return {this->cutsq[i][j], this->scale[i][j]};
  }
};

struct CoulLong final : PairGPU<CoulLong, LAMMPS_NS::PairCoulLong, None, ScaledEwaldCoulomb> {
  using PairGPU::PairGPU;

  Coulomb::Coefficients coulomb_coefficients(int i, int j) const { return {scale[i][j]}; }
};

struct Tip4pLong final
    : WaterGPU<PairGPU<Tip4pLong, LAMMPS_NS::PairTIP4PLong, None, EwaldCoulomb>> {
  using WaterGPU::WaterGPU;
};

struct CoulDebye final : PairGPU<CoulDebye, LAMMPS_NS::PairCoulDebye, None, DebyeCoulomb> {
  using PairGPU::PairGPU;

  Coulomb coulomb() const { return {kappa}; }
  Coulomb::Coefficients coulomb_coefficients(int i, int j) const {
    return {cutsq[i][j], scale[i][j]};
  }
};

struct CoulDsf final : PairGPU<CoulDsf, LAMMPS_NS::PairCoulDSF, None, DsfCoulomb> {
  using PairGPU::PairGPU;

  Coulomb coulomb() const { return {alpha, cut_coulsq, e_shift, f_shift}; }
  std::optional<double> self_energy() const override { return -(e_shift + M_2_SQRTPI * alpha) / 2; }
};

}  // namespace tessera
