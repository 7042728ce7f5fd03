// Which atoms a fix touches, for those in fix_access_table.h that touch only a few.
#pragma once

#include <vector>

#include "fix.h"

namespace tessera {

int groups_of(const LAMMPS_NS::Fix& fix);
// An ID may come more than once.
std::vector<LAMMPS_NS::tagint> atoms_named_by(const LAMMPS_NS::Fix& fix);
// Whether its end_of_step() would return at once.
bool idles_at_end_of_step(const LAMMPS_NS::Fix& fix);

}  // namespace tessera
