#pragma once

#include "lib/pair/potentials/born.h"
#include "lib/pair/potentials/core_shell.h"
#include "pair_born_coul_long_cs.h"
#include "pair_born_coul_wolf_cs.h"
#include "pair_coul_long_cs.h"
#include "src/styles/pair/pair_gpu.h"

namespace tessera {

struct BornCoulLongCs final
    : PairGPU<BornCoulLongCs, LAMMPS_NS::PairBornCoulLongCS, Born, CoreShellEwald> {
  using PairGPU::PairGPU;

  Vdw::Coefficients vdw_coefficients(int i, int j) const {
    return Vdw::coefficients(a[i][j], rho[i][j], sigma[i][j], c[i][j], d[i][j], cut_ljsq[i][j],
                             offset[i][j]);
  }
  Coulomb coulomb() { return Coulomb(ewald(g_ewald, cut_coul)); }
  Coulomb::Coefficients coulomb_coefficients(int /*i*/, int /*j*/) const { return {1}; }
};

struct BornCoulWolfCs final
    : PairGPU<BornCoulWolfCs, LAMMPS_NS::PairBornCoulWolfCS, Born, CoreShellWolf> {
  using PairGPU::PairGPU;

  Vdw::Coefficients vdw_coefficients(int i, int j) const {
    return Vdw::coefficients(a[i][j], rho[i][j], sigma[i][j], c[i][j], d[i][j], cut_ljsq[i][j],
                             offset[i][j]);
  }
  Coulomb coulomb() const { return {alf, cut_coul}; }
  std::optional<double> self_energy() const override { return coulomb().self_energy(); }
};

struct CoulLongCs final : PairGPU<CoulLongCs, LAMMPS_NS::PairCoulLongCS, None, CoreShellEwald> {
  using PairGPU::PairGPU;

  Coulomb coulomb() { return Coulomb(ewald(g_ewald, cut_coul)); }
  Coulomb::Coefficients coulomb_coefficients(int i, int j) const { return {scale[i][j]}; }
};

}  // namespace tessera
