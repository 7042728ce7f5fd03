#pragma once

#include "lib/pair/potentials/cut_coulomb.h"
#include "lib/pair/potentials/expanded_lennard_jones.h"
#include "lib/pair/potentials/lennard_jones.h"
#include "pair_lj_cut.h"
#include "pair_lj_cut_coul_cut.h"
#include "pair_lj_cut_coul_long.h"
#include "pair_lj_cut_tip4p_long.h"
#include "pair_lj_expand.h"
#include "src/styles/pair/water_gpu.h"

namespace tessera {

struct LjCut final : PairGPU<LjCut, LAMMPS_NS::PairLJCut, LennardJones, None> {
  using PairGPU::PairGPU;

  Vdw::Coefficients vdw_coefficients(int i, int j) const {
    return {4 * epsilon[i][j], square(sigma[i][j]), square(cut[i][j]), offset[i][j]};
  }
};

// The base of the lj/cut/coul/* styles, whose CPU classes give their coefficients the same names.
template <class Style, class Cpu, template <class> class Coulomb>
struct LjCutCoul : PairGPU<Style, Cpu, LennardJones, Coulomb> {
  using LjCutCoul::PairGPU::PairGPU;

  LennardJones<double>::Coefficients vdw_coefficients(int i, int j) const {
    return {4 * this->epsilon[i][j], square(this->sigma[i][j]), this->cut_ljsq[i][j],
            this->offset[i][j]};
  }
};

struct LjCutCoulCut final : LjCutCoul<LjCutCoulCut, LAMMPS_NS::PairLJCutCoulCut, CutCoulomb> {
  using LjCutCoul::LjCutCoul;

  Coulomb::Coefficients coulomb_coefficients(int i, int j) const {
    return {min(cut_coulsq[i][j], cutsq[i][j]), 1};
  }
};

struct LjCutCoulLong final : LjCutCoul<LjCutCoulLong, LAMMPS_NS::PairLJCutCoulLong, EwaldCoulomb> {
  using LjCutCoul::LjCutCoul;
};

struct LjCutTip4pLong final
    : WaterGPU<LjCutCoul<LjCutTip4pLong, LAMMPS_NS::PairLJCutTIP4PLong, EwaldCoulomb>> {
  using WaterGPU::WaterGPU;
};

struct LjExpand final : PairGPU<LjExpand, LAMMPS_NS::PairLJExpand, ExpandedLennardJones, None> {
  using PairGPU::PairGPU;

  // As on the CPU, the cutoff stays where it is when fix adapt changes the shift.
  Vdw::Coefficients vdw_coefficients(int i, int j) const {
    return {4 * epsilon[i][j], sigma[i][j], shift[i][j], cutsq[i][j], offset[i][j]};
  }
};

}  // namespace tessera
