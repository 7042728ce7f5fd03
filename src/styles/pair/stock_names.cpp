// The /gpu names of the stock package's pair styles that have no device form here. A script that
// spells one out gets the CPU style.
#include <iterator>
#include <utility>

#include "comm.h"
#include "library.h"
#include "pair_hippo.h"
#include "src/core/registry.h"
#include "src/lammps/style_names.h"
#include "src/lammps/version.h"
#include "utils.h"

namespace tessera {
namespace {

using PairStyles = Styles<LAMMPS_NS::Pair>;

constexpr const char* names[] = {"lj/cut/coul/msm"};

void say_on_cpu(LAMMPS_NS::LAMMPS* lmp, const std::string& name) {
  if (lmp->comm->me != 0) return;
  LAMMPS_NS::utils::logmesg(
      lmp, "Tessera: pair style " + name + " has no GPU form, and runs on the CPU\n");
}

// LAMMPS's lists hold plain functions, so each name needs one of its own.
template <std::size_t index>
LAMMPS_NS::Pair* make_cpu_style(LAMMPS_NS::LAMMPS* lmp) {
  say_on_cpu(lmp, names[index]);
  return PairStyles::find(*lmp, names[index])(lmp);
}

// The AMOEBA package's angle style and fixes look for amoeba and hippo by their exact names.
template <class Cpu>
struct PlainlyNamedPair final : Cpu {
  using Cpu::Cpu;

  void settings(int count, char** arguments) override {
    if (this->force->pair == this) use_plain_name(this->force->pair_style);
    say_on_cpu(this->lmp, this->mystyle);
    Cpu::settings(count, arguments);
  }
};

template <std::size_t... index>
void add_names(LAMMPS_NS::LAMMPS& lmp, std::index_sequence<index...> /*all*/) {
  const auto add = [&](const std::string& name, PairStyles::Maker make) {
    if (PairStyles::find(lmp, name) != nullptr) PairStyles::set(lmp, name + "/gpu", make);
  };
  (add(names[index], make_cpu_style<index>), ...);
}

}  // namespace

void add_stock_pair_names(LAMMPS_NS::LAMMPS* lmp) {
  add_names(*lmp, std::make_index_sequence<std::size(names)>{});
  if (lammps_config_has_package("AMOEBA") == 0) return;
  Registry registry(lmp);
  registry.pair<PlainlyNamedPair<LAMMPS_NS::PairAmoeba>>("amoeba/gpu");
  registry.pair<PlainlyNamedPair<LAMMPS_NS::PairHippo>>("hippo/gpu");
}

}  // namespace tessera
