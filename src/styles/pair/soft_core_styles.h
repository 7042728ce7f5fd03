// The soft-core styles of the FEP package.
#pragma once

#include <cmath>

#include "lib/pair/potentials/soft_core_coulomb.h"
#include "lib/pair/potentials/soft_core_lennard_jones.h"
#include "lib/pair/potentials/soft_core_morse.h"
#include "pair_coul_cut_soft.h"
#include "pair_coul_long_soft.h"
#include "pair_lj_charmm_coul_long_soft.h"
#include "pair_lj_class2_coul_cut_soft.h"
#include "pair_lj_class2_coul_long_soft.h"
#include "pair_lj_class2_soft.h"
#include "pair_lj_cut_coul_cut_soft.h"
#include "pair_lj_cut_coul_long_soft.h"
#include "pair_lj_cut_soft.h"
#include "pair_lj_cut_tip4p_long_soft.h"
#include "pair_morse_soft.h"
#include "pair_tip4p_long_soft.h"
#include "src/styles/pair/water_gpu.h"

namespace tessera {

// The CPU's Lennard-Jones classes all keep lambda^n in lj1, and the two cores in lj3 and lj4.
template <class Style, class Cpu, template <class> class Vdw, template <class> class Coulomb>
struct SoftCoreLj : PairGPU<Style, Cpu, Vdw, Coulomb> {
  using PairGPU<Style, Cpu, Vdw, Coulomb>::PairGPU;

  SoftCoreCoefficients<double> soft_core(int i, int j, double cutoff_sq, double shift) const {
    return {this->lj1[i][j] * this->epsilon[i][j], 1 / square(this->sigma[i][j]), this->lj3[i][j],
            cutoff_sq, shift};
  }
  SoftCoreCoefficients<double> vdw_coefficients(int i, int j) const {
    return soft_core(i, j, this->cut_ljsq[i][j], this->offset[i][j]);
  }
};

template <class Cpu, int repulsive_power>
struct LjSoft final : SoftCoreLj<LjSoft<Cpu, repulsive_power>, Cpu, SoftCoreMie, None> {
  using LjSoft::SoftCoreLj::SoftCoreLj;

  SoftCoreMie<double> vdw() const { return SoftCoreMie<double>::with_power(repulsive_power); }
  SoftCoreCoefficients<double> vdw_coefficients(int i, int j) const {
    return this->soft_core(i, j, this->cutsq[i][j], this->offset[i][j]);
  }
};

template <class Cpu, int repulsive_power>
struct LjCoulCutSoft final
    : SoftCoreLj<LjCoulCutSoft<Cpu, repulsive_power>, Cpu, SoftCoreMie, SoftCoreCoulomb> {
  using LjCoulCutSoft::SoftCoreLj::SoftCoreLj;

  SoftCoreMie<double> vdw() const { return SoftCoreMie<double>::with_power(repulsive_power); }
  SoftCoreCoulomb<double>::Coefficients coulomb_coefficients(int i, int j) const {
    return {this->lj1[i][j], this->lj4[i][j], this->cut_coulsq[i][j]};
  }
};

template <class Style, class Cpu, template <class> class Vdw>
struct SoftCoreLjEwald : SoftCoreLj<Style, Cpu, Vdw, SoftCoreEwald> {
  using SoftCoreLjEwald::SoftCoreLj::SoftCoreLj;

  SoftCoreEwald<double> coulomb() const { return {this->g_ewald, this->cut_coulsq}; }
  SoftCoreEwald<double>::Coefficients coulomb_coefficients(int i, int j) const {
    return {this->lj1[i][j], this->lj4[i][j]};
  }
};

using LjCutSoft = LjSoft<LAMMPS_NS::PairLJCutSoft, 12>;
using LjClass2Soft = LjSoft<LAMMPS_NS::PairLJClass2Soft, 9>;
using LjCutCoulCutSoft = LjCoulCutSoft<LAMMPS_NS::PairLJCutCoulCutSoft, 12>;
using LjClass2CoulCutSoft = LjCoulCutSoft<LAMMPS_NS::PairLJClass2CoulCutSoft, 9>;

struct LjCutCoulLongSoft final
    : SoftCoreLjEwald<LjCutCoulLongSoft, LAMMPS_NS::PairLJCutCoulLongSoft, SoftCoreLennardJones> {
  using SoftCoreLjEwald::SoftCoreLjEwald;
};

struct LjClass2CoulLongSoft final
    : SoftCoreLjEwald<LjClass2CoulLongSoft, LAMMPS_NS::PairLJClass2CoulLongSoft, SoftCoreMie> {
  using SoftCoreLjEwald::SoftCoreLjEwald;

  Vdw vdw() const { return Vdw::with_power(9); }
};

struct LjCharmmCoulLongSoft final
    : SoftCoreLjEwald<LjCharmmCoulLongSoft, LAMMPS_NS::PairLJCharmmCoulLongSoft, SoftCoreMie> {
  using SoftCoreLjEwald::SoftCoreLjEwald;

  Vdw vdw() const {
    return Vdw::with_power(12, CharmmSwitch<double>::between(cut_lj_inner, cut_lj));
  }
  Vdw::Coefficients vdw_coefficients(int i, int j) const { return soft_core(i, j, cut_ljsq, 0); }
};

// The Coulomb-only styles reuse the kernels above, with a van der Waals cutoff of zero.
struct CoulCutSoft final
    : PairGPU<CoulCutSoft, LAMMPS_NS::PairCoulCutSoft, SoftCoreMie, SoftCoreCoulomb> {
  using PairGPU::PairGPU;

  Vdw vdw() const { return {}; }
  Vdw::Coefficients vdw_coefficients(int /*i*/, int /*j*/) const { return {}; }
  Coulomb::Coefficients coulomb_coefficients(int i, int j) const {
    return {lam1[i][j], lam2[i][j], cutsq[i][j]};
  }
};

struct CoulLongSoft final
    : PairGPU<CoulLongSoft, LAMMPS_NS::PairCoulLongSoft, SoftCoreLennardJones, SoftCoreEwald> {
  using PairGPU::PairGPU;

  Vdw::Coefficients vdw_coefficients(int /*i*/, int /*j*/) const { return {}; }
  Coulomb coulomb() const { return {g_ewald, cut_coulsq}; }
  Coulomb::Coefficients coulomb_coefficients(int i, int j) const {
    return {lam1[i][j], lam2[i][j]};
  }
};

struct LjCutTip4pLongSoft final
    : WaterGPU<SoftCoreLjEwald<LjCutTip4pLongSoft, LAMMPS_NS::PairLJCutTIP4PLongSoft,
                               SoftCoreLennardJones>> {
  using WaterGPU::WaterGPU;
};

struct Tip4pLongSoft final
    : WaterGPU<PairGPU<Tip4pLongSoft, LAMMPS_NS::PairTIP4PLongSoft, None, SoftCoreEwald>> {
  using WaterGPU::WaterGPU;

  Coulomb coulomb() const { return {g_ewald, cut_coulsq}; }
  Coulomb::Coefficients coulomb_coefficients(int i, int j) const {
    return {lam1[i][j], lam2[i][j]};
  }
};

struct MorseSoft final : PairGPU<MorseSoft, LAMMPS_NS::PairMorseSoft, SoftCoreMorse, None> {
  using PairGPU::PairGPU;

  // As lambda falls to shift_range the core flattens, and below that the whole potential fades. The
  // CPU does not shift the energy.
  Vdw::Coefficients vdw_coefficients(int i, int j) const {
    const double at_zero = std::exp(alpha[i][j] * r0[i][j]);
    const double flat_core = -2 * d0[i][j] * (at_zero - 1) / (3 * square(at_zero));
    const bool fades = lambda[i][j] < shift_range;
    const double kept = fades ? std::pow(lambda[i][j] / shift_range, nlambda) : 1;
    const double flattened = fades ? kept : (lambda[i][j] - 1) / (shift_range - 1);
    return {d0[i][j] * kept, flat_core * flattened, alpha[i][j], r0[i][j], cutsq[i][j]};
  }
};

}  // namespace tessera
