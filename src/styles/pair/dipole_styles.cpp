#include "src/core/registry.h"

#include <algorithm>
#include <optional>

#include "lib/dipole/dipoles.h"
#include "pair_lj_cut_dipole_cut.h"
#include "pair_lj_cut_dipole_long.h"
#include "pair_lj_sf_dipole_sf.h"
#include "src/styles/pair/pair_gpu.h"

namespace tessera {
namespace {

using Coefficients = DipoleCoefficients<double>;
using AnyScreening = decltype(DipoleParameters::screening);

// The base of the dipole styles. It owns the slots' dipoles, which outlast a change of kernels.
template <class Cpu>
class DipolesOnDevice : public PairOnDevice<Cpu> {
 public:
  using PairOnDevice<Cpu>::PairOnDevice;

 protected:
  virtual Coefficients type_pair(int i, int j) const = 0;
  virtual AnyScreening screening() = 0;

  Coefficients unshifted(int i, int j, double vdw_offset, double coulomb_cutoff_sq) const {
    return {{4 * this->epsilon[i][j], square(this->sigma[i][j]), this->cut_ljsq[i][j], vdw_offset},
            0,
            coulomb_cutoff_sq,
            coulomb_cutoff_sq > 0 ? 1 / std::sqrt(coulomb_cutoff_sq) : 0,
            1};
  }

 private:
  std::unique_ptr<PairKernels> make_kernels(System& system) override {
    if (!dipoles_) dipoles_.emplace(system.device, "dipoles", system.precision);
    const std::vector<Coefficients> pairs = this->template for_each_type_pair<Coefficients>(
        [&](int i, int j) { return type_pair(i, j); });
    return make_dipole_kernels(
        system, {this->atom->ntypes, pairs, this->force->qqrd2e, screening()}, *dipoles_);
  }

  std::optional<RealBuffer<SlotDipole>> dipoles_;
};

struct CutDipoles final : DipolesOnDevice<LAMMPS_NS::PairLJCutDipoleCut> {
  using DipolesOnDevice::DipolesOnDevice;

  Coefficients type_pair(int i, int j) const override {
    return unshifted(i, j, offset[i][j], cut_coulsq[i][j]);
  }
  AnyScreening screening() override { return Unscreened<double>{}; }
};

struct EwaldDipoles final : DipolesOnDevice<LAMMPS_NS::PairLJCutDipoleLong> {
  using DipolesOnDevice::DipolesOnDevice;

  Coefficients type_pair(int i, int j) const override {
    return unshifted(i, j, offset[i][j], cut_coulsq);
  }
  AnyScreening screening() override {
    if (atom->nbonds > 0 && std::count(force->special_coul + 1, force->special_coul + 4, 0.0) > 0) {
      note(
          "lj/cut/dipole/long corrects the energy of pairs with a Coulomb weight of zero. The CPU "
          "corrects only their forces, so its energy differs");
    }
    return EwaldScreening<double>{g_ewald};
  }
};

struct ShiftedDipoles final : DipolesOnDevice<LAMMPS_NS::PairLJSFDipoleSF> {
  using DipolesOnDevice::DipolesOnDevice;

  // The Lennard-Jones part gains a parabola, which ends its force and its energy at the cutoff.
  Coefficients type_pair(int i, int j) const override {
    Coefficients pair = unshifted(i, j, 0, cut_coulsq[i][j]);
    pair.coulomb_scale = scale[i][j];
    if (pair.vdw.cutoff_sq == 0) return pair;
    const double ratio_6 = std::pow(pair.vdw.sigma_sq / pair.vdw.cutoff_sq, 3);
    const double attraction = pair.vdw.four_epsilon * ratio_6;
    pair.vdw_shift = attraction * (12 * ratio_6 - 6) / pair.vdw.cutoff_sq;
    pair.vdw.offset = attraction * (7 * ratio_6 - 4);
    return pair;
  }
  AnyScreening screening() override { return ShiftedForce<double>{}; }
};

}  // namespace

void add_dipole_styles(Registry& registry) {
  registry.pair<CutDipoles>("lj/cut/dipole/cut/gpu");
  registry.pair<EwaldDipoles>("lj/cut/dipole/long/gpu");
  registry.pair<ShiftedDipoles>("lj/sf/dipole/sf/gpu");
}

}  // namespace tessera
