#include "fep/pair_parameter.h"

#include "error.h"
#include "force.h"
#include "pair/pair_bridge.h"
#include "step/sub_styles.h"

namespace tessera {

PairBridge* PairParameter::owner(const LAMMPS_NS::LAMMPS& lmp) const {
  std::vector<LAMMPS_NS::Pair*> styles{lmp.force->pair};
  for (const auto& sub : sub_styles(*lmp.force->pair)) styles.push_back(sub.style);
  for (LAMMPS_NS::Pair* style : styles) {
    auto* bridge = dynamic_cast<PairBridge*>(style);
    int dimensions = 0;
    if (bridge != nullptr && style->extract(name.c_str(), dimensions) == values) return bridge;
  }
  return nullptr;
}

void PairParameter::refuse_if_cutoff(const LAMMPS_NS::LAMMPS& lmp,
                                     const std::string& command) const {
  if (name.rfind("cut", 0) != 0 || owner(lmp) == nullptr) return;
  int dimensions = 0;
  dynamic_cast<LAMMPS_NS::Pair&>(*owner(lmp)).extract(name.c_str(), dimensions);
  if (dimensions == 2) return;
  lmp.error->all(FLERR, LAMMPS_NS::Error::NOLASTLINE,
                 command + " cannot change the cutoff " + name +
                     " of a Tessera pair style. Put the pair_style command between 'suffix off' "
                     "and 'suffix on'");
}

}  // namespace tessera
