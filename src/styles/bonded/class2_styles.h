// The bonded styles of the CLASS2 package.
#pragma once

#include "angle_class2.h"
#include "bond_class2.h"
#include "dihedral_class2.h"
#include "improper_class2.h"
#include "lib/bonded/potentials/bonds.h"
#include "lib/bonded/potentials/class2.h"
#include "modify.h"
#include "src/styles/bonded/bonded_gpu.h"

namespace tessera {

struct BondClass2 final : BondedGPU<LAMMPS_NS::BondClass2, QuarticBond> {
  using BondedGPU::BondedGPU;
  Coefficients coefficients(int type) const override {
    return {{r0[type], k2[type], k3[type], k4[type]}};
  }
};

struct AngleClass2 final : BondedGPU<LAMMPS_NS::AngleClass2, Class2Angle> {
  using BondedGPU::BondedGPU;
  Coefficients coefficients(int type) const override {
    return {{theta0[type], k2[type], k3[type], k4[type]},
            {bb_k[type], bb_r1[type], bb_r2[type]},
            {ba_k1[type], ba_r1[type], theta0[type]},
            {ba_k2[type], ba_r2[type], theta0[type]}};
  }
};

struct DihedralClass2 final : BondedGPU<LAMMPS_NS::DihedralClass2, Class2Torsion> {
  using BondedGPU::BondedGPU;
  Coefficients coefficients(int type) const override {
    constexpr double least_coupling = 1e-7;  // the CPU drops a weaker one
    const double bond_bond = std::fabs(bb13t_k[type]) > least_coupling ? bb13t_k[type] : 0;
    return {k1[type] + k2[type] + k3[type],
            {-k1[type] * std::cos(phi1[type]), -k2[type] * std::cos(phi2[type]),
             -k3[type] * std::cos(phi3[type])},
            {-k1[type] * std::sin(phi1[type]), -k2[type] * std::sin(phi2[type]),
             -k3[type] * std::sin(phi3[type])},
            {{{ebt_f1_1[type], ebt_f2_1[type], ebt_f3_1[type]}, ebt_r0_1[type]},
             {{mbt_f1[type], mbt_f2[type], mbt_f3[type]}, mbt_r0[type]},
             {{ebt_f1_2[type], ebt_f2_2[type], ebt_f3_2[type]}, ebt_r0_2[type]},
             {{at_f1_1[type], at_f2_1[type], at_f3_1[type]}, at_theta0_1[type]},
             {{at_f1_2[type], at_f2_2[type], at_f3_2[type]}, at_theta0_2[type]}},
            {aat_k[type], aat_theta0_1[type], aat_theta0_2[type]},
            {bond_bond, bb13t_r10[type], bb13t_r30[type]},
            {}};
  }
};

struct ImproperClass2 final : BondedGPU<LAMMPS_NS::ImproperClass2, Class2Improper> {
  using BondedGPU::BondedGPU;
  Coefficients coefficients(int type) const override {
    return {k0[type],
            chi0[type],
            {aa_k1[type], aa_k3[type], aa_k2[type]},
            {aa_theta0_1[type], aa_theta0_3[type], aa_theta0_2[type]}};
  }

  // Fix bond/create refuses the CPU style, but recognizes it only by its exact name.
  void init_style() override {
    if (!modify->get_fix_by_style("^bond/create").empty()) {
      error->all(FLERR, LAMMPS_NS::Error::NOLASTLINE,
                 "Cannot yet use fix bond/create with improper style class2, whose atoms it would "
                 "put in the wrong order. Use another improper style");
    }
    BondedGPU::init_style();
  }
};

}  // namespace tessera
