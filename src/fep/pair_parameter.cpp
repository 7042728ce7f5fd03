#include "fep/pair_parameter.h"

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

}  // namespace tessera
