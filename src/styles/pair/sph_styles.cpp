#include "lib/meso/sph.h"
#include "pair_sph_heatconduction.h"
#include "pair_sph_idealgas.h"
#include "pair_sph_lj.h"
#include "pair_sph_rhosum.h"
#include "pair_sph_taitwater.h"
#include "pair_sph_taitwater_morris.h"
#include "src/core/registry.h"
#include "src/styles/pair/meso_style.h"

namespace tessera {
namespace {

using Lucy = LucyGradient<double>;

struct SphDensitySum final : DensitySumStyle<LAMMPS_NS::PairSPHRhoSum> {
  using DensitySumStyle::DensitySumStyle;

  int interval() const override { return nstep; }
  double own_weight(int type) const override { return central_weight(cut[type][type]); }
  Coefficients coefficients(int i, int j) const override {
    return {square(cut[i][j]), 1 / square(cut[i][j]), central_weight(cut[i][j]), /*is_lucy=*/0};
  }
  double central_weight(double range) const {
    return (domain->dimension == 3 ? 3465 / (512 * pi) : 5 / pi) /
           std::pow(range, domain->dimension);
  }
};

struct SphHeatConduction final : MesoStyle<LAMMPS_NS::PairSPHHeatConduction, HeatConduction> {
  using MesoStyle::MesoStyle;

  Coefficients coefficients(int i, int j) const override {
    return {square(cut[i][j]), Lucy::of(cut[i][j], domain->dimension), alpha[i][j]};
  }
};

struct SphWater final : MesoStyle<LAMMPS_NS::PairSPHTaitwater, MonaghanFlow> {
  using MesoStyle::MesoStyle;

  Material material(int type) const override {
    return {Material::Kind::tait, rho0[type], soundspeed[type], B[type]};
  }
  Coefficients coefficients(int i, int j) const override {
    return {square(cut[i][j]), Lucy::of(cut[i][j], domain->dimension), viscosity[i][j], 0};
  }
};

struct SphLaminarWater final : MesoStyle<LAMMPS_NS::PairSPHTaitwaterMorris, MorrisFlow> {
  using MesoStyle::MesoStyle;

  Material material(int type) const override {
    return {Material::Kind::tait, rho0[type], soundspeed[type], B[type]};
  }
  // The CPU does not tally the drag, which thus counts only where LAMMPS sums f . r.
  Coefficients coefficients(int i, int j) const override {
    const bool in_respa =
        update->whichflag == 1 && LAMMPS_NS::utils::strmatch(update->integrate_style, "^respa");
    const bool sums_f_dot_r =
        force->newton_pair != 0 && force->pair->no_virial_fdotr_compute == 0 && !in_respa;
    return {square(cut[i][j]), Lucy::of(cut[i][j], domain->dimension), viscosity[i][j],
            sums_f_dot_r ? 1.0 : 0.0};
  }
};

struct SphIdealGas final : MesoStyle<LAMMPS_NS::PairSPHIdealGas, MonaghanFlow> {
  using MesoStyle::MesoStyle;

  Material material(int /*type*/) const override { return {Material::Kind::ideal_gas}; }
  Coefficients coefficients(int i, int j) const override {
    if (i != j) {
      note(
          "sph/idealgas has one viscosity for a pair of types. The CPU's leaves it unset for one "
          "of their two orders, and differs here");
    }
    return {square(cut[i][j]), Lucy::of(cut[i][j], domain->dimension), viscosity[i][j], 0};
  }
};

struct SphLennardJones final : MesoStyle<LAMMPS_NS::PairSPHLJ, MonaghanFlow> {
  using MesoStyle::MesoStyle;

  Material material(int /*type*/) const override { return {Material::Kind::lennard_jones}; }
  Coefficients coefficients(int i, int j) const override {
    note(
        "sph/lj adds its tail correction once to each pressure. The CPU's adds it again for each "
        "neighbor in its list, and differs here");
    const double range = cut[i][j];
    return {square(range), Lucy::of(range, domain->dimension), viscosity[i][j],
            -11.1701 * (std::pow(range, -9) - 1.5 * std::pow(range, -3))};
  }
};

}  // namespace

void add_sph_styles(Registry& registry) {
  registry.pair<SphHeatConduction>("sph/heatconduction/gpu");
  registry.pair<SphIdealGas>("sph/idealgas/gpu");
  registry.pair<SphLennardJones>("sph/lj/gpu");
  registry.pair<SphDensitySum>("sph/rhosum/gpu");
  registry.pair<SphWater>("sph/taitwater/gpu");
  registry.pair<SphLaminarWater>("sph/taitwater/morris/gpu");
}

}  // namespace tessera
