// The /gpu names of the stock package's pair styles that have no device form here. A script that
// spells one out gets the CPU style.
#include "comm.h"
#include "library.h"
#include "pair_hippo.h"
#include "src/core/registry.h"
#include "src/lammps/style_names.h"
#include "src/lammps/version.h"
#include "utils.h"

namespace tessera {
namespace {

// The AMOEBA package's angle style and fixes look for amoeba and hippo by their exact names.
template <class Cpu>
struct PlainlyNamedPair final : Cpu {
  using Cpu::Cpu;

  void settings(int count, char** arguments) override {
    if (this->force->pair == this) use_plain_name(this->force->pair_style);
    if (this->comm->me == 0) {
      LAMMPS_NS::utils::logmesg(this->lmp, "Tessera: pair style " + this->mystyle +
                                               " has no GPU form, and runs on the CPU\n");
    }
    Cpu::settings(count, arguments);
  }
};

}  // namespace

void add_stock_pair_names(LAMMPS_NS::LAMMPS* lmp) {
  if (lammps_config_has_package("AMOEBA") == 0) return;
  Registry registry(lmp);
  registry.pair<PlainlyNamedPair<LAMMPS_NS::PairAmoeba>>("amoeba/gpu");
  registry.pair<PlainlyNamedPair<LAMMPS_NS::PairHippo>>("hippo/gpu");
}

}  // namespace tessera
