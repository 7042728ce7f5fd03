#pragma once

#include "compute.h"
#include "lib/pair/potentials/beck.h"
#include "lib/pair/potentials/gauss.h"
#include "lib/pair/potentials/integer_mie.h"
#include "lib/pair/potentials/mie.h"
#include "lib/pair/potentials/spliced_lennard_jones.h"
#include "lib/pair/potentials/uhlenbeck_ford.h"
#include "modify.h"
#include "pair_beck.h"
#include "pair_gauss.h"
#include "pair_gauss_cut.h"
#include "pair_lj96_cut.h"
#include "pair_lj_cubic.h"
#include "pair_lj_cubic_const.h"
#include "pair_lj_gromacs.h"
#include "pair_lj_smooth.h"
#include "pair_mie_cut.h"
#include "pair_ufm.h"
#include "src/styles/pair/pair_gpu.h"

namespace tessera {

struct BeckStyle final : PairGPU<BeckStyle, LAMMPS_NS::PairBeck, Beck, None> {
  using PairGPU::PairGPU;

  Vdw::Coefficients vdw_coefficients(int i, int j) const {
    const double cutoff_6 = std::pow(cutsq[i][j], 3);
    return {AA[i][j],         alpha[i][j], beta[i][j] * cutoff_6, BB[i][j] / cutoff_6,
            square(aa[i][j]), cutsq[i][j], 1 / cutsq[i][j]};
  }
};

struct GaussStyle final : PairGPU<GaussStyle, LAMMPS_NS::PairGauss, Gauss, None> {
  using PairGPU::PairGPU;

  Vdw::Coefficients vdw_coefficients(int i, int j) const {
    return {a[i][j], b[i][j], 0, cutsq[i][j], -offset[i][j]};
  }

  // The CPU also counts the occupied wells, which compute pair gives as its vector.
  std::string own_cpu_reason() const override {
    for (const LAMMPS_NS::Compute* compute : modify->get_compute_by_style("^pair$")) {
      if (compute->vector_flag != 0) return fmt::format("compute {} pair", compute->id);
    }
    return {};
  }

  void init_style() override {
    pvector[0] = std::nan("");
    PairGPU::init_style();
  }
};

struct GaussCut final : PairGPU<GaussCut, LAMMPS_NS::PairGaussCut, Gauss, None> {
  using PairGPU::PairGPU;

  Vdw::Coefficients vdw_coefficients(int i, int j) const {
    return {-pgauss[i][j], 0.5 / square(sigmah[i][j]), rmh[i][j], cutsq[i][j], offset[i][j]};
  }
};

struct Lj96Cut final : PairGPU<Lj96Cut, LAMMPS_NS::PairLJ96Cut, IntegerMie, None> {
  using PairGPU::PairGPU;

  Vdw::Coefficients vdw_coefficients(int i, int j) const {
    return {4 * epsilon[i][j], 4 * epsilon[i][j], 9, 6, sigma[i][j], cutsq[i][j], offset[i][j]};
  }
};

struct LjCubic final : PairGPU<LjCubic, LAMMPS_NS::PairLJCubic, SplicedLennardJones, None> {
  using PairGPU::PairGPU;

  Vdw vdw() const { return {0}; }
  Vdw::Coefficients vdw_coefficients(int i, int j) const {
    namespace cubic = LAMMPS_NS::PairLJCubicConstants;
    const double depth = epsilon[i][j];
    const double minimum = sigma[i][j] * cubic::RT6TWO;
    return Vdw::coefficients(depth, sigma[i][j], cut_inner[i][j], cutsq[i][j], 0,
                             {depth * cubic::PHIS, depth * cubic::DPHIDS / minimum, 0,
                              -depth * cubic::A3 / (6 * std::pow(minimum, 3)), 0});
  }
};

struct LjGromacs final : PairGPU<LjGromacs, LAMMPS_NS::PairLJGromacs, SplicedLennardJones, None> {
  using PairGPU::PairGPU;

  Vdw vdw() const { return {1}; }
  Vdw::Coefficients vdw_coefficients(int i, int j) const {
    return Vdw::coefficients(epsilon[i][j], sigma[i][j], cut_inner[i][j], cutsq[i][j], -ljsw5[i][j],
                             {0, 0, 0, ljsw3[i][j], ljsw4[i][j]});
  }
};

struct LjSmooth final : PairGPU<LjSmooth, LAMMPS_NS::PairLJSmooth, SplicedLennardJones, None> {
  using PairGPU::PairGPU;

  Vdw vdw() const { return {0}; }
  Vdw::Coefficients vdw_coefficients(int i, int j) const {
    return Vdw::coefficients(
        epsilon[i][j], sigma[i][j], cut_inner[i][j], cutsq[i][j], offset[i][j],
        {ljsw0[i][j], -ljsw1[i][j], -ljsw2[i][j] / 2, -ljsw3[i][j] / 3, -ljsw4[i][j] / 4});
  }
};

struct MieCut final : PairGPU<MieCut, LAMMPS_NS::PairMIECut, Mie, None> {
  using PairGPU::PairGPU;

  Vdw::Coefficients vdw_coefficients(int i, int j) const {
    return {
        Cmie[i][j] * epsilon[i][j], sigma[i][j], gamR[i][j], gamA[i][j], cutsq[i][j], offset[i][j]};
  }
};

struct Ufm final : PairGPU<Ufm, LAMMPS_NS::PairUFM, UhlenbeckFord, None> {
  using PairGPU::PairGPU;

  Vdw::Coefficients vdw_coefficients(int i, int j) const {
    return {epsilon[i][j], 1 / square(sigma[i][j]), scale[i][j], cutsq[i][j], offset[i][j]};
  }
};

}  // namespace tessera
