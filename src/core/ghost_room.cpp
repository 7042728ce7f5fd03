#include "src/core/ghost_room.h"

#include <algorithm>

#include "atom.h"
#include "atom_vec.h"
#include "comm.h"
#include "neighbor.h"
#include "src/core/atoms/host_atoms.h"

namespace tessera {

// The estimate takes the density as even, and the subdomains as equal. LAMMPS adds what it lacks.
void make_room_for_ghosts(LAMMPS_NS::LAMMPS& lmp) {
  LAMMPS_NS::Atom& atom = *lmp.atom;
  const Box box = read_box(lmp);
  const Vec3d margin =
      box.fractional_margin(std::max(lmp.neighbor->cutneighmax, lmp.comm->cutghostuser));
  double growth = 1;
  for (int axis = 0; axis < box.dimension; ++axis) {
    const int parts = lmp.comm->procgrid[axis];
    if (box.periodic[axis] != 0 || parts > 1) growth *= 1 + 2 * margin[axis] * parts;
  }
  const double wanted = std::min<double>(atom.nlocal * std::min(growth, 2.0), MAXSMALLINT);
  if (wanted > atom.nmax) atom.avec->grow(static_cast<int>(wanted));
}

}  // namespace tessera
