#pragma once

#include "bond.h"
#include "lib/pair/water_pairs.h"
#include "neighbor.h"
#include "src/core/context.h"
#include "src/styles/pair/pair_gpu.h"

namespace tessera {

// A CPU pair style for four-site water. Its make_kernels() ends in compose().
template <class Cpu>
class WaterGPU : public PairOnDevice<Cpu> {
 public:
  using PairOnDevice<Cpu>::PairOnDevice;

  // A rank places the charges of its remote atoms itself, so the halo must hold their hydrogens
  // too. The skin may double in a resident run, and a bond is given as much room.
  void update_topology() override {
    Halo& halo = this->context().system.halo;
    const double bond = this->force->bond->equilibrium_distance(this->typeB);
    const double reach = this->list_cutoff() + 2 * (this->neighbor->skin + bond);
    halo.set_home({halo.home().subdomain, max(halo.home().bonded_reach, reach)});
  }

 protected:
  std::unique_ptr<PairKernels> compose(std::unique_ptr<PairKernels> vdw,
                                       std::unique_ptr<PairKernels> coulomb) {
    return this->term()
        .water({this->typeO - 1, this->typeH - 1, this->alpha})
        .compose(std::move(vdw), std::move(coulomb));
  }

  // `read(i, j)` gives the coefficients of a type pair.
  template <template <class> class Vdw, class Read>
  std::unique_ptr<PairKernels> vdw_kernels(System& system, Read read) {
    using Coefficients = typename Vdw<double>::Coefficients;
    return make_pair_kernels<Vdw, None>(system,
                                        {this->atom->ntypes,
                                         this->force->qqrd2e,
                                         {},
                                         {},
                                         this->template for_each_type_pair<Coefficients>(read),
                                         {}});
  }

  template <template <class> class Coulomb, class Read = std::nullptr_t>
  std::unique_ptr<PairKernels> coulomb_kernels(System& system, const Coulomb<double>& coulomb,
                                               [[maybe_unused]] Read read = nullptr) {
    using Coefficients = typename Coulomb<double>::Coefficients;
    PotentialParameters<None, Coulomb> parameters{
        this->atom->ntypes, this->force->qqrd2e, {}, coulomb, {}, {}};
    if constexpr (!std::is_empty_v<Coefficients>) {
      parameters.coulomb_coefficients = this->template for_each_type_pair<Coefficients>(read);
    }
    return make_pair_kernels(system, parameters);
  }
};

}  // namespace tessera
