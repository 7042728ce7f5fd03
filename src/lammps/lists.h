// Copies of LAMMPS's lists of fixes and computes. It frees its own whenever it is asked for them
// again, which would end a loop over one as soon as any function inside asks.
#pragma once

#include <vector>

#include "modify.h"

namespace tessera {

inline std::vector<LAMMPS_NS::Fix*> all_fixes(LAMMPS_NS::Modify* modify) {
  return modify->get_fix_list();
}

inline std::vector<LAMMPS_NS::Compute*> all_computes(LAMMPS_NS::Modify* modify) {
  return modify->get_compute_list();
}

}  // namespace tessera
