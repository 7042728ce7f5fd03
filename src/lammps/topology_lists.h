// Fills LAMMPS's lists of bonds, angles, dihedrals and impropers on several threads. On one, they
// are most of the cost of giving host code the ghosts of a molecular system.
#pragma once

#include <functional>

namespace LAMMPS_NS {
class LAMMPS;
}

namespace tessera {

// Calls its argument for ranges of the owned atoms that cover them, perhaps side by side.
using ShareAtoms = std::function<void(const std::function<void(int begin, int end)>&)>;

// Gives the lists of Neighbor::build_topology(), and its errors. All ranks call it.
void build_topology_lists(LAMMPS_NS::LAMMPS& lmp, const ShareAtoms& share);

}  // namespace tessera
