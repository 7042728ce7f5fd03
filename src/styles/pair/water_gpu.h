#pragma once

#include "bond.h"
#include "lib/pair/water_pairs.h"
#include "neighbor.h"
#include "src/core/context.h"
#include "src/styles/pair/pair_gpu.h"

namespace tessera {

// Makes a TIP4P style of a PairGPU. Its two evaluators get separate kernels, since the Coulomb term
// acts between the charge sites and the van der Waals term between the atoms.
template <class Base>
class WaterGPU : public Base {
 public:
  using Base::Base;

  // A rank places the charges of its remote atoms itself, so the halo must hold their hydrogens
  // too. The skin may double in a resident run, and a bond is given as much room.
  void update_topology() override {
    Halo& halo = this->context().system.halo;
    const double bond = this->force->bond->equilibrium_distance(this->typeB);
    const double reach = this->list_cutoff() + 2 * (this->neighbor->skin + bond);
    halo.set_home({halo.home().subdomain, max(halo.home().bonded_reach, reach)});
  }

 private:
  std::unique_ptr<PairKernels> make_kernels(System& system) override {
    auto coulomb = this->kernels_of(system, None<double>{}, this->derived().coulomb());
    std::unique_ptr<PairKernels> vdw;
    if constexpr (!std::is_same_v<typename Base::Vdw, None<double>>)
      vdw = this->kernels_of(system, this->derived().vdw(), None<double>{});
    const WaterModel model{this->typeO - 1, this->typeH - 1, this->alpha};
    return this->term().water(model).compose(std::move(vdw), std::move(coulomb));
  }
};

}  // namespace tessera
