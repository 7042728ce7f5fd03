#include "lib/meso/dpd_variants.h"
#include "pair_dpd_ext.h"
#include "pair_dpd_ext_tstat.h"
#include "pair_edpd.h"
#include "pair_mdpd.h"
#include "pair_mdpd_rhosum.h"
#include "src/core/registry.h"
#include "src/styles/pair/meso_style.h"

namespace tessera {
namespace {

struct DpdExt final : MesoStyle<LAMMPS_NS::PairDPDExt, ExtendedDpd> {
  using MesoStyle::MesoStyle;

  Coefficients coefficients(int i, int j) const override {
    return {square(cut[i][j]),
            1 / cut[i][j],
            a0[i][j],
            {gamma[i][j], sigma[i][j], ws[i][j]},
            {gammaT[i][j], sigmaT[i][j], wsT[i][j]}};
  }
};

struct DpdExtThermostat final : MesoStyle<LAMMPS_NS::PairDPDExtTstat, ExtendedDpd> {
  using MesoStyle::MesoStyle;

  // The noise is that at a temperature of 1.
  Coefficients coefficients(int i, int j) const override {
    const auto bath = [&](double friction, double exponent) {
      return ExtendedDpd<double>::Bath{friction, std::sqrt(2 * force->boltz * friction), exponent};
    };
    return {square(cut[i][j]), 1 / cut[i][j], 0, bath(gamma[i][j], ws[i][j]),
            bath(gammaT[i][j], wsT[i][j])};
  }
  std::pair<double, double> variance_ramp() const override { return {t_start, t_stop}; }
};

struct MdpdDensitySum final : DensitySumStyle<LAMMPS_NS::PairMDPDRhoSum> {
  using DensitySumStyle::DensitySumStyle;

  // As on the CPU, the weight is that of three dimensions also in two.
  Coefficients coefficients(int i, int j) const override {
    const double range = cut[i][j];
    return {square(range), 1 / square(range), 105 / (16 * pi * std::pow(range, 3)), /*is_lucy=*/1};
  }
};

struct Mdpd final : MesoStyle<LAMMPS_NS::PairMDPD, ManyBodyDpd> {
  using MesoStyle::MesoStyle;

  Coefficients coefficients(int i, int j) const override {
    return {square(cut[i][j]), 1 / cut[i][j], 1 / cut_r[i][j], A_att[i][j],
            B_rep[i][j],       gamma[i][j],   sigma[i][j]};
  }
};

struct Edpd final : MesoStyle<LAMMPS_NS::PairEDPD, EnergyDpd> {
  using MesoStyle::MesoStyle;

  Coefficients coefficients(int i, int j) const override {
    if (cutT[i][j] < cut[i][j]) {
      note(
          "in edpd no heat flows beyond the cutoff for heat. The CPU's gives one bead of such a "
          "pair the heat of an earlier pair, and differs here");
    }
    if (atom->mass[i] != atom->mass[j]) {
      note(
          "in edpd the noise cools a pair by its mean inverse mass. The CPU's takes the mass that "
          "comes first in its list, and differs here");
    }
    const auto varying = [&](double** values, int varies, double*** terms) {
      EnergyDpd<double>::Varying result{values[i][j], {}};
      if (varies != 0) std::copy_n(terms[i][j], 4, result.terms);
      return result;
    };
    return {square(cut[i][j]),
            1 / cut[i][j],
            a0[i][j],
            gamma[i][j],
            varying(power, power_flag, sc),
            varying(kappa, kappa_flag, kc),
            powerT[i][j],
            1 / cutT[i][j]};
  }
};

}  // namespace

void add_extended_dpd_styles(Registry& registry) {
  registry.pair<DpdExt>("dpd/ext/gpu");
  registry.pair<DpdExtThermostat>("dpd/ext/tstat/gpu");
}

void add_meso_dpd_styles(Registry& registry) {
  registry.pair<Edpd>("edpd/gpu");
  registry.pair<Mdpd>("mdpd/gpu");
  registry.pair<MdpdDensitySum>("mdpd/rhosum/gpu");
}

}  // namespace tessera
