// The dihedral and improper styles of the EXTRA-MOLECULE package.
#pragma once

#include "dihedral_cosine_shift_exp.h"
#include "dihedral_cosine_squared_restricted.h"
#include "dihedral_fourier.h"
#include "dihedral_helix.h"
#include "dihedral_nharmonic.h"
#include "dihedral_quadratic.h"
#include "dihedral_spherical.h"
#include "dihedral_table_cut.h"
#include "improper_cossq.h"
#include "improper_distance.h"
#include "improper_fourier.h"
#include "improper_ring.h"
#include "lib/bonded/potentials/impropers.h"
#include "lib/bonded/potentials/inversion.h"
#include "lib/bonded/potentials/torsions.h"
#include "src/styles/bonded/improper_quirks.h"
#include "src/styles/bonded/table_styles.h"

namespace tessera {

struct DihedralCosineShiftExp final
    : BondedGPU<LAMMPS_NS::DihedralCosineShiftExp, ShiftedCosineTorsion> {
  using BondedGPU::BondedGPU;
  Coefficients coefficients(int type) const override {
    return {ShiftedCosineWell<double>::of(umin[type], cost[type], sint[type], a[type])};
  }
  std::string difference() const override {
    if (!any_type([&](int type) { return doExpansion[type] && a[type] != 0; })) return {};
    return "the forces of dihedral style cosine/shift/exp are the gradient of its energy. With a "
           "small A other than 0 the CPU's are not, and differ here";
  }
};

struct DihedralRestricted final
    : BondedGPU<LAMMPS_NS::DihedralCosineSquaredRestricted, RestrictedTorsion> {
  using BondedGPU::BondedGPU;
  Coefficients coefficients(int type) const override { return {{k[type], std::cos(phi0[type])}}; }
};

// Terms of one multiplicity share a row. As on the CPU, a negative multiplicity counts as zero.
struct DihedralFourier final : BondedGPU<LAMMPS_NS::DihedralFourier, FourierTorsion> {
  using BondedGPU::BondedGPU;
  Coefficients coefficients(int type) const override {
    double constant = 0;
    for (int term = 0; term < nterms[type]; ++term) {
      constant += k[type][term] * (multiplicity[type][term] > 0 ? 1 : 1 + cos_shift[type][term]);
    }
    return {constant, 1.0 * highest(type)};
  }
  std::vector<Row> rows(int type) const override {
    std::vector<Row> series(highest(type));
    for (int term = 0; term < nterms[type]; ++term) {
      if (multiplicity[type][term] <= 0) continue;
      Row& row = series[multiplicity[type][term] - 1];
      row.of_cosine += k[type][term] * cos_shift[type][term];
      row.of_sine += k[type][term] * sin_shift[type][term];
    }
    return series;
  }
  int highest(int type) const {
    return max(0, *std::max_element(multiplicity[type], multiplicity[type] + nterms[type]));
  }
};

struct DihedralHelix final : BondedGPU<LAMMPS_NS::DihedralHelix, HelixTorsion> {
  using BondedGPU::BondedGPU;
  Coefficients coefficients(int type) const override {
    return {aphi[type], bphi[type], cphi[type]};
  }
};

struct DihedralNHarmonic final : BondedGPU<LAMMPS_NS::DihedralNHarmonic, PolynomialTorsion> {
  using BondedGPU::BondedGPU;
  Coefficients coefficients(int type) const override { return {1.0 * nterms[type]}; }
  std::vector<Row> rows(int type) const override {
    std::vector<Row> series(nterms[type]);
    for (int power = 0; power < nterms[type]; ++power) series[power] = {a[type][power]};
    return series;
  }
};

struct DihedralQuadratic final : BondedGPU<LAMMPS_NS::DihedralQuadratic, QuadraticTorsion> {
  using BondedGPU::BondedGPU;
  Coefficients coefficients(int type) const override { return {k[type], phi0[type]}; }
};

struct DihedralSpherical final : BondedGPU<LAMMPS_NS::DihedralSpherical, SphericalTorsion> {
  using BondedGPU::BondedGPU;
  Coefficients coefficients(int type) const override { return {1.0 * nterms[type]}; }
  std::vector<Row> rows(int type) const override {
    std::vector<Row> terms(nterms[type]);
    for (int k = 0; k < nterms[type]; ++k) {
      terms[k] = {Ccoeff[type][k],
                  {phi_mult[type][k], phi_shift[type][k], phi_offset[type][k]},
                  {theta1_mult[type][k], theta1_shift[type][k], theta1_offset[type][k]},
                  {theta2_mult[type][k], theta2_shift[type][k], theta2_offset[type][k]}};
    }
    return terms;
  }
  std::string difference() const override {
    return "the virial of dihedral style spherical is that of its forces. The CPU's has the wrong "
           "sign for the first atom's part, and differs here";
  }
};

struct DihedralTableCut final : TableGPU<LAMMPS_NS::DihedralTableCut, FadedTableTorsion> {
  using TableGPU::TableGPU;
  Coefficients coefficients(int type) const override {
    return {table_of(type), aat_k[type], aat_theta0_1[type],
            aat_theta0_2[type] - aat_theta0_1[type]};
  }
};

struct ImproperCossq final : BondedGPU<LAMMPS_NS::ImproperCossq, SkewImproper> {
  using BondedGPU::BondedGPU;
  Coefficients coefficients(int type) const override {
    return {k[type], std::cos(chi[type]), std::sin(chi[type])};
  }
  std::string difference() const override {
    if (!any_type([&](int type) { return chi[type] != 0; })) return {};
    return "the forces of improper style cossq are the gradient of its energy. The CPU's are that "
           "only for a chi0 of 0, and differ here";
  }
};

struct ImproperDistance final : CentreFirstImproper<LAMMPS_NS::ImproperDistance, HeightImproper> {
  using CentreFirstImproper::CentreFirstImproper;
  Coefficients coefficients(int type) const override { return {0, {0, k[type], 0, chi[type]}}; }
};

struct ImproperFourier final : BondedGPU<LAMMPS_NS::ImproperFourier, Inversion> {
  using BondedGPU::BondedGPU;
  Coefficients coefficients(int type) const override {
    return {
        Parabola<double>::of_harmonics(k[type] * C0[type], k[type] * C1[type], k[type] * C2[type]),
        all[type] != 0 ? 1.0 : 0.0};
  }
};

struct ImproperRing final : BondedGPU<LAMMPS_NS::ImproperRing, RingImproper> {
  using BondedGPU::BondedGPU;
  Coefficients coefficients(int type) const override { return {k[type], chi[type]}; }
  void init_style() override {
    refuse_new_bonds(*lmp, "ring");
    BondedGPU::init_style();
  }
};

}  // namespace tessera
