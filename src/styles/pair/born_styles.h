#pragma once

#include "lib/pair/potentials/born.h"
#include "lib/pair/potentials/cut_coulomb.h"
#include "pair_born.h"
#include "pair_born_coul_long.h"
#include "pair_buck.h"
#include "pair_buck_coul_cut.h"
#include "pair_buck_coul_long.h"
#include "src/styles/pair/pair_gpu.h"

namespace tessera {

struct BornStyle final : PairGPU<BornStyle, LAMMPS_NS::PairBorn, Born, None> {
  using PairGPU::PairGPU;

  Vdw::Coefficients vdw_coefficients(int i, int j) const {
    return Vdw::coefficients(a[i][j], rho[i][j], sigma[i][j], c[i][j], d[i][j], cutsq[i][j],
                             offset[i][j]);
  }
};

// The base of the born/coul/* styles, whose CPU classes give their coefficients the same names.
template <class Style, class Cpu, template <class> class Coulomb>
struct BornCoul : PairGPU<Style, Cpu, Born, Coulomb> {
  using BornCoul::PairGPU::PairGPU;

  Born<double>::Coefficients vdw_coefficients(int i, int j) const {
    return Born<double>::coefficients(this->a[i][j], this->rho[i][j], this->sigma[i][j],
                                      this->c[i][j], this->d[i][j], this->cut_ljsq[i][j],
                                      this->offset[i][j]);
  }
};

struct BornCoulLong final : BornCoul<BornCoulLong, LAMMPS_NS::PairBornCoulLong, EwaldCoulomb> {
  using BornCoul::BornCoul;
};

template <class Cpu, template <class> class Wolf>
struct BornWolf final : BornCoul<BornWolf<Cpu, Wolf>, Cpu, Wolf> {
  using BornWolf::BornCoul::BornCoul;

  Wolf<double> coulomb() const { return {this->alf, this->cut_coul}; }
  std::optional<double> self_energy() const override { return coulomb().self_energy(); }
};

// Wolf's sum alone, which spares it kernels of its own.
template <class Cpu, template <class> class Wolf>
struct CoulWolf final : PairGPU<CoulWolf<Cpu, Wolf>, Cpu, Born, Wolf> {
  using CoulWolf::PairGPU::PairGPU;

  Born<double>::Coefficients vdw_coefficients(int /*i*/, int /*j*/) const { return {}; }
  Wolf<double> coulomb() const { return {this->alf, this->cut_coul}; }
  std::optional<double> self_energy() const override { return coulomb().self_energy(); }
};

struct Buck final : PairGPU<Buck, LAMMPS_NS::PairBuck, Born, None> {
  using PairGPU::PairGPU;

  Vdw::Coefficients vdw_coefficients(int i, int j) const {
    return Vdw::coefficients(a[i][j], rho[i][j], 0, c[i][j], 0, cutsq[i][j], offset[i][j]);
  }
};

struct BuckCoulCut final : PairGPU<BuckCoulCut, LAMMPS_NS::PairBuckCoulCut, Born, CutCoulomb> {
  using PairGPU::PairGPU;

  Vdw::Coefficients vdw_coefficients(int i, int j) const {
    return Vdw::coefficients(a[i][j], rho[i][j], 0, c[i][j], 0, cut_ljsq[i][j], offset[i][j]);
  }
  Coulomb::Coefficients coulomb_coefficients(int i, int j) const { return {cut_coulsq[i][j], 1}; }
};

struct BuckCoulLong final : PairGPU<BuckCoulLong, LAMMPS_NS::PairBuckCoulLong, Born, EwaldCoulomb> {
  using PairGPU::PairGPU;

  Vdw::Coefficients vdw_coefficients(int i, int j) const {
    return Vdw::coefficients(a[i][j], rho[i][j], 0, c[i][j], 0, cut_ljsq[i][j], offset[i][j]);
  }
};

}  // namespace tessera
