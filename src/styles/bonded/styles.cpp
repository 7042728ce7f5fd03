#include "angle_charmm.h"
#include "angle_cosine.h"
#include "angle_cosine_squared.h"
#include "angle_harmonic.h"
#include "bond_fene.h"
#include "bond_fene_expand.h"
#include "bond_gromos.h"
#include "bond_harmonic.h"
#include "bond_morse.h"
#include "dihedral_charmm.h"
#include "dihedral_charmmfsw.h"
#include "dihedral_harmonic.h"
#include "dihedral_multi_harmonic.h"
#include "dihedral_opls.h"
#include "improper_cvff.h"
#include "improper_harmonic.h"
#include "improper_umbrella.h"
#include "lib/bonded/potentials/angles.h"
#include "lib/bonded/potentials/bonds.h"
#include "lib/bonded/potentials/inversion.h"
#include "lib/bonded/potentials/torsions.h"
#include "src/core/registry.h"
#include "src/styles/bonded/bonded_gpu.h"
#include "src/styles/bonded/charmm_end_pairs.h"
#include "src/styles/bonded/quartic_bond.h"
#include "src/styles/bonded/table_styles.h"

namespace tessera {
namespace {

struct BondHarmonic final : BondedGPU<LAMMPS_NS::BondHarmonic, HarmonicBond> {
  using BondedGPU::BondedGPU;
  Coefficients coefficients(int type) const override { return {k[type], r0[type]}; }
};

struct BondFene final : BondedGPU<LAMMPS_NS::BondFENE, FeneBond> {
  using BondedGPU::BondedGPU;
  Coefficients coefficients(int type) const override {
    return {{k[type], square(r0[type])}, epsilon[type], square(sigma[type])};
  }
};

struct BondFeneExpand final : BondedGPU<LAMMPS_NS::BondFENEExpand, ShiftedFeneBond> {
  using BondedGPU::BondedGPU;
  Coefficients coefficients(int type) const override {
    return {{{k[type], square(r0[type])}, epsilon[type], square(sigma[type])}, shift[type]};
  }
};

// k (r^2 - r0^2)^2, in powers of r - r0.
struct BondGromos final : BondedGPU<LAMMPS_NS::BondGromos, QuarticBond> {
  using BondedGPU::BondedGPU;
  Coefficients coefficients(int type) const override {
    return {{r0[type], 4 * k[type] * square(r0[type]), 4 * k[type] * r0[type], k[type]}};
  }
};

struct BondMorse final : BondedGPU<LAMMPS_NS::BondMorse, MorseBond> {
  using BondedGPU::BondedGPU;
  Coefficients coefficients(int type) const override { return {d0[type], alpha[type], r0[type]}; }
};

struct AngleHarmonic final : BondedGPU<LAMMPS_NS::AngleHarmonic, HarmonicAngle> {
  using BondedGPU::BondedGPU;
  Coefficients coefficients(int type) const override { return {k[type], theta0[type]}; }
};

struct AngleCharmm final : BondedGPU<LAMMPS_NS::AngleCharmm, CharmmAngle> {
  using BondedGPU::BondedGPU;
  Coefficients coefficients(int type) const override {
    return {{k[type], theta0[type]}, k_ub[type], r_ub[type]};
  }
};

struct AngleCosine final : BondedGPU<LAMMPS_NS::AngleCosine, CosineAngle> {
  using BondedGPU::BondedGPU;
  Coefficients coefficients(int type) const override { return {{-1, 0, k[type], 0}}; }
};

struct AngleCosineSquared final : BondedGPU<LAMMPS_NS::AngleCosineSquared, CosineAngle> {
  using BondedGPU::BondedGPU;
  Coefficients coefficients(int type) const override {
    return {{std::cos(theta0[type]), 0, 0, k[type]}};
  }
};

// Dihedral style harmonic, and the torsion of the CHARMM styles.
template <class Cpu>
struct PeriodicDihedral : BondedGPU<Cpu, PeriodicTorsion> {
  using PeriodicDihedral::BondedGPU::BondedGPU;
  PeriodicTorsion<double> coefficients(int type) const override {
    return {this->k[type], 1.0 * this->multiplicity[type], this->cos_shift[type],
            this->sin_shift[type]};
  }
};

// Dihedral styles charmm and charmmfsw, which own a second force style for their 1-4 pairs.
template <class Cpu>
class DihedralCharmm final : public PeriodicDihedral<Cpu> {
 public:
  using Base = PeriodicDihedral<Cpu>;
  using Base::Base;

  void init_style() override {
    Base::init_style();
    end_pairs_.reset();
    if (this->weightflag == 0) return;
    CharmmEndPairs::Source source{*this,        this->weight, this->setflag,
                                  this->lj14_3, this->lj14_4, this->implicit != 0};
    if constexpr (std::is_same_v<Cpu, LAMMPS_NS::DihedralCharmmfsw>) {
      source.inverse_switch_area = 1 / (this->cut_lj_inner14 * this->cut_lj14);
      // The flag is set by a pair style with long-range Coulomb, which is not shifted.
      if (this->dihedflag == 0) source.inverse_coulomb_cutoff = 1 / this->cut_coul14;
    }
    end_pairs_ = std::make_unique<CharmmEndPairs>(this->lmp, source);
  }

  void compute(int eflag, int vflag) override {
    Base::compute(eflag, vflag);
    if (end_pairs_ && !this->needs_cpu_class()) end_pairs_->evaluate(eflag, vflag);
  }

 private:
  std::unique_ptr<CharmmEndPairs> end_pairs_;
};

struct DihedralOpls final : BondedGPU<LAMMPS_NS::DihedralOPLS, CosineSeries> {
  using BondedGPU::BondedGPU;
  Coefficients coefficients(int type) const override {
    return {{k1[type] + k2[type] + k3[type] + k4[type], k1[type], -k2[type], k3[type], -k4[type]}};
  }
};

struct DihedralMultiHarmonic final
    : BondedGPU<LAMMPS_NS::DihedralMultiHarmonic, PolynomialTorsion> {
  using BondedGPU::BondedGPU;
  Coefficients coefficients(int /*type*/) const override { return {5}; }
  std::vector<Row> rows(int type) const override {
    return {{a1[type]}, {a2[type]}, {a3[type]}, {a4[type]}, {a5[type]}};
  }
};

struct ImproperUmbrella final : BondedGPU<LAMMPS_NS::ImproperUmbrella, Inversion> {
  using BondedGPU::BondedGPU;
  Coefficients coefficients(int type) const override {
    if (w0[type] == 0) return {{1, 0, -kw[type], 0}, 0};
    return {{std::cos(w0[type]), 0, 0, C[type] / 2}, 0};
  }
};

struct ImproperHarmonic final : BondedGPU<LAMMPS_NS::ImproperHarmonic, HarmonicImproper> {
  using BondedGPU::BondedGPU;
  Coefficients coefficients(int type) const override { return {k[type], chi[type]}; }
};

struct ImproperCvff final : BondedGPU<LAMMPS_NS::ImproperCvff, CosineImproper> {
  using BondedGPU::BondedGPU;
  Coefficients coefficients(int type) const override {
    if (multiplicity[type] < 0 || multiplicity[type] >= Coefficients::terms) {
      throw SharedError(
          "improper style cvff needs a multiplicity from 0 to 6. Lower it, or use another style");
    }
    Coefficients series{{{k[type]}}};
    series.amplitude[multiplicity[type]] += sign[type] == -1 ? -k[type] : k[type];
    return series;
  }
};

}  // namespace

void add_bonded_styles(Registry& registry) {
  registry.bond<BondFene>("fene/gpu");
  registry.bond<BondFeneExpand>("fene/expand/gpu");
  registry.bond<BondGromos>("gromos/gpu");
  registry.bond<BondHarmonic>("harmonic/gpu");
  registry.bond<BondMorse>("morse/gpu");
  registry.bond<BondQuartic>("quartic/gpu");
  registry.bond<BondTable>("table/gpu");
  registry.angle<AngleCharmm>("charmm/gpu");
  registry.angle<AngleCosine>("cosine/gpu");
  registry.angle<AngleCosineSquared>("cosine/squared/gpu");
  registry.angle<AngleHarmonic>("harmonic/gpu");
  registry.angle<AngleTable>("table/gpu");
  registry.dihedral<DihedralCharmm<LAMMPS_NS::DihedralCharmm>>("charmm/gpu");
  registry.dihedral<DihedralCharmm<LAMMPS_NS::DihedralCharmmfsw>>("charmmfsw/gpu");
  registry.dihedral<PeriodicDihedral<LAMMPS_NS::DihedralHarmonic>>("harmonic/gpu");
  registry.dihedral<DihedralMultiHarmonic>("multi/harmonic/gpu");
  registry.dihedral<DihedralOpls>("opls/gpu");
  registry.dihedral<DihedralTable>("table/gpu");
  registry.improper<ImproperCvff>("cvff/gpu");
  registry.improper<ImproperHarmonic>("harmonic/gpu");
  registry.improper<ImproperUmbrella>("umbrella/gpu");
  add_optional_bonded_styles(registry);
}

}  // namespace tessera
