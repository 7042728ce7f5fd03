// The bonded styles of the CLASS2 package.
#pragma once

#include "angle_class2.h"
#include "bond_class2.h"
#include "dihedral_class2.h"
#include "improper_class2.h"
#include "lib/bonded/potentials/bonds.h"
#include "lib/bonded/potentials/class2.h"
#include "src/styles/bonded/improper_quirks.h"
#if __has_include("angle_class2xe.h")
#include "angle_class2xe.h"
#include "dihedral_class2xe.h"
#endif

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

template <class Cpu, template <class> class Evaluator>
struct Class2Dihedral : BondedGPU<Cpu, Evaluator> {
  using Class2Dihedral::BondedGPU::BondedGPU;
  Class2Torsion<double> torsion(int type, double bond_bond) const {
    constexpr double least_coupling = 1e-7;  // the CPU drops a weaker one
    if (std::fabs(bond_bond) <= least_coupling) bond_bond = 0;
    const Class2Dihedral& c = *this;
    return {c.k1[type] + c.k2[type] + c.k3[type],
            {-c.k1[type] * std::cos(c.phi1[type]), -c.k2[type] * std::cos(c.phi2[type]),
             -c.k3[type] * std::cos(c.phi3[type])},
            {-c.k1[type] * std::sin(c.phi1[type]), -c.k2[type] * std::sin(c.phi2[type]),
             -c.k3[type] * std::sin(c.phi3[type])},
            {{{c.ebt_f1_1[type], c.ebt_f2_1[type], c.ebt_f3_1[type]}, c.ebt_r0_1[type]},
             {{c.mbt_f1[type], c.mbt_f2[type], c.mbt_f3[type]}, c.mbt_r0[type]},
             {{c.ebt_f1_2[type], c.ebt_f2_2[type], c.ebt_f3_2[type]}, c.ebt_r0_2[type]},
             {{c.at_f1_1[type], c.at_f2_1[type], c.at_f3_1[type]}, c.at_theta0_1[type]},
             {{c.at_f1_2[type], c.at_f2_2[type], c.at_f3_2[type]}, c.at_theta0_2[type]}},
            {c.aat_k[type], c.aat_theta0_1[type], c.aat_theta0_2[type]},
            {bond_bond, c.bb13t_r10[type], c.bb13t_r30[type]},
            {}};
  }
};

struct DihedralClass2 final : Class2Dihedral<LAMMPS_NS::DihedralClass2, Class2Torsion> {
  using Class2Dihedral::Class2Dihedral;
  Coefficients coefficients(int type) const override { return torsion(type, bb13t_k[type]); }
};

struct ImproperClass2 final : BondedGPU<LAMMPS_NS::ImproperClass2, Class2Improper> {
  using BondedGPU::BondedGPU;
  Coefficients coefficients(int type) const override {
    return {k0[type],
            chi0[type],
            {aa_k1[type], aa_k3[type], aa_k2[type]},
            {aa_theta0_1[type], aa_theta0_3[type], aa_theta0_2[type]}};
  }

  void init_style() override {
    refuse_new_bonds(*lmp, "class2");
    BondedGPU::init_style();
  }
};

#if __has_include("angle_class2xe.h")
struct AngleClass2xe final : BondedGPU<LAMMPS_NS::AngleClass2xe, Class2xeAngle> {
  using BondedGPU::BondedGPU;
  Coefficients coefficients(int type) const override {
    return {{{theta0[type], k2[type], k3[type], k4[type]},
             {bb_d0[type], bb_r1[type], bb_r2[type]},
             {ba_d1[type], ba_r1[type], theta0[type]},
             {ba_d2[type], ba_r2[type], theta0[type]}},
            {{bb_alpha[type]}, {ba_alpha1[type]}, {ba_alpha2[type]}}};
  }
};

struct DihedralClass2xe final : Class2Dihedral<LAMMPS_NS::DihedralClass2xe, Class2xeTorsion> {
  using Class2Dihedral::Class2Dihedral;
  Coefficients coefficients(int type) const override {
    return {torsion(type, bb13t_d0[type]),
            {{ebt_alpha1[type]}, {mbt_alpha2[type]}, {ebt_alpha3[type]}, {bb13t_alpha[type]}}};
  }
};
#endif

}  // namespace tessera
