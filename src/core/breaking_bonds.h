#pragma once

#include "force.h"
#include "lammps.h"
#include "src/lammps/hybrids.h"

namespace tessera {

// What the rest of Tessera needs of a bond style whose bonds break on the device, and until then
// cancel the pair style's forces.
class BreakingBonds {
 public:
  // Null if the script has no such style.
  static BreakingBonds* of(const LAMMPS_NS::LAMMPS& lmp) {
    LAMMPS_NS::Bond* bond = lmp.force->bond;
    if (bond == nullptr || bond->partial_flag == 0) return nullptr;
    for (const auto& sub : sub_styles(*bond)) {
      if (auto* found = dynamic_cast<BreakingBonds*>(sub.style)) return found;
    }
    return dynamic_cast<BreakingBonds*>(bond);
  }

  // Brings LAMMPS's bonds up to date. All ranks call it, with the device idle, before host code
  // runs and before atoms migrate.
  virtual void fetch_breaks() = 0;
  // Whether the cancelled forces may be so large that their round-off in a float would matter.
  virtual bool cancels_large_forces() const = 0;

 protected:
  ~BreakingBonds() = default;
};

inline void fetch_broken_bonds(const LAMMPS_NS::LAMMPS& lmp) {
  if (BreakingBonds* bonds = BreakingBonds::of(lmp)) bonds->fetch_breaks();
}

}  // namespace tessera
