// LAMMPS's spatial sort of the owned atoms, done one array at a time.
#pragma once

#include <functional>

#include "lammps.h"

namespace tessera {

// Calls work(begin, end) for shares of the owned atoms, perhaps from several threads.
using PassOverAtoms = std::function<void(const std::function<void(int, int)>& work)>;

// Whether every fix with per-atom arrays is known to move them without looking at the atoms.
bool can_sort_by_arrays(const LAMMPS_NS::LAMMPS& lmp);

// Leaves the atoms in the order that Atom::sort() gives. There must be no ghosts. In a tilted box
// it takes real coordinates, and leaves fractional ones.
void sort_by_arrays(LAMMPS_NS::LAMMPS& lmp, const PassOverAtoms& pass);

}  // namespace tessera
