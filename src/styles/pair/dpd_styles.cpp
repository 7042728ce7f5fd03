#include "src/core/registry.h"

#include "lib/dpd/dpd.h"
#include "pair_dpd.h"
#include "pair_dpd_coul_slater_long.h"
#include "pair_dpd_tstat.h"
#include "src/styles/pair/noisy_pair.h"

namespace tessera {

namespace {

// The base of the styles that share the kernel of plain DPD.
template <class Cpu>
class DpdOnDevice : public NoisyPair<Cpu> {
 public:
  using NoisyPair<Cpu>::NoisyPair;

 protected:
  virtual DpdTypePair type_pair(int i, int j) const = 0;
  virtual std::optional<SlaterCoulomb<double>> coulomb(double /*cutoff*/) const { return {}; }

 private:
  std::unique_ptr<PairKernels> make_kernels(System& system) override {
    const std::vector<DpdTypePair> pairs = this->template for_each_type_pair<DpdTypePair>(
        [&](int i, int j) { return type_pair(i, j); });
    return make_dpd_kernels(
        system, {this->atom->ntypes, pairs, this->force->qqrd2e, coulomb(this->list_cutoff())},
        this->motions(system));
  }
};

struct Dpd final : DpdOnDevice<LAMMPS_NS::PairDPD> {
  using DpdOnDevice::DpdOnDevice;

  DpdTypePair type_pair(int i, int j) const override {
    return {a0[i][j], gamma[i][j], sigma[i][j], cut[i][j], 0};
  }
};

struct DpdThermostat final : DpdOnDevice<LAMMPS_NS::PairDPDTstat> {
  using DpdOnDevice::DpdOnDevice;

  DpdTypePair type_pair(int i, int j) const override {
    const double noise = ramps() ? std::sqrt(2 * force->boltz * gamma[i][j]) : sigma[i][j];
    return {0, gamma[i][j], noise, cut[i][j], 0};
  }
  std::pair<double, double> variance_ramp() const override {
    return ramps() ? std::pair(t_start, t_stop) : DpdOnDevice::variance_ramp();
  }
  bool ramps() const { return t_start != t_stop; }
};

struct DpdCoulSlaterLong final : DpdOnDevice<LAMMPS_NS::PairDPDCoulSlaterLong> {
  using DpdOnDevice::DpdOnDevice;

  DpdTypePair type_pair(int i, int j) const override {
    return {a0[i][j], gamma[i][j], sigma[i][j], cut_dpd[i][j], cut_slatersq[i][j]};
  }
  std::optional<SlaterCoulomb<double>> coulomb(double cutoff) const override {
    return {{g_ewald, cutoff, lamda}};
  }
};

}  // namespace

void add_dpd_styles(Registry& registry) {
  registry.pair<Dpd>("dpd/gpu");
  registry.pair<DpdCoulSlaterLong>("dpd/coul/slater/long/gpu");
  registry.pair<DpdThermostat>("dpd/tstat/gpu");
}

}  // namespace tessera
