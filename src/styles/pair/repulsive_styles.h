#pragma once

#include "lib/pair/potentials/soft.h"
#include "lib/pair/potentials/yukawa.h"
#include "lib/pair/potentials/zbl.h"
#include "pair_soft.h"
#include "pair_yukawa.h"
#include "pair_zbl.h"
#include "pair_zbl_const.h"
#include "src/styles/pair/pair_gpu.h"

namespace tessera {

struct SoftStyle final : PairGPU<SoftStyle, LAMMPS_NS::PairSoft, Soft, None> {
  using PairGPU::PairGPU;

  Vdw::Coefficients vdw_coefficients(int i, int j) const {
    return {prefactor[i][j], M_PI / cut[i][j], cutsq[i][j]};
  }
};

struct YukawaStyle final : PairGPU<YukawaStyle, LAMMPS_NS::PairYukawa, Yukawa, None> {
  using PairGPU::PairGPU;

  Vdw vdw() const { return {kappa}; }
  Vdw::Coefficients vdw_coefficients(int i, int j) const {
    return {a[i][j] / cut[i][j], cut[i][j], cutsq[i][j], offset[i][j]};
  }
};

struct ZblStyle final : PairGPU<ZblStyle, LAMMPS_NS::PairZBL, Zbl, None> {
  using PairGPU::PairGPU;

  bool has_special_weights() const override { return false; }
  Vdw vdw() const { return {cut_inner, 1 / cut_global, cut_globalsq}; }
  Vdw::Coefficients vdw_coefficients(int i, int j) const {
    const double length = LAMMPS_NS::PairZBLConstants::d1 / d1a[i][j];
    const bool switched = cut_inner < cut_global;
    return {zze[i][j] / length,
            length,
            1 / length,
            sw5[i][j],
            switched ? sw3[i][j] * std::pow(cut_global, 3) : 0,
            switched ? sw4[i][j] * std::pow(cut_global, 4) : 0};
  }
};

}  // namespace tessera
