#include "src/core/moved_ghosts.h"

#include <algorithm>
#include <vector>

#include "atom.h"
#include "comm.h"
#include "fix.h"
#include "modify.h"
#include "src/core/atoms/host_atoms.h"
#include "src/lammps/computes.h"
#include "src/lammps/lists.h"
#include "src/lammps/style_names.h"

namespace tessera {

std::string find_ghost_mover(const LAMMPS_NS::LAMMPS& lmp) {
  for (const LAMMPS_NS::Fix* fix : all_fixes(lmp.modify)) {
    if (among(fix->style, "numdiff/virial")) return fmt::format("fix {} {}", fix->id, fix->style);
  }
  for (const LAMMPS_NS::Compute* compute : all_computes(lmp.modify)) {
    if (among(compute->style, "born/matrix") && takes_differences(*compute))
      return fmt::format("compute {} {}", compute->id, compute->style);
  }
  return {};
}

bool ghosts_have_moved(LAMMPS_NS::LAMMPS& lmp) {
  // Ghosts that were made in fractional coordinates are this far from the images.
  constexpr double round_off = 1e-14;
  const double box_sq = norm_sq(read_box(lmp).bounding_size());
  Vec3d* ghosts = as_vectors(lmp.atom->x) + lmp.atom->nlocal;
  const std::vector<Vec3d> given(ghosts, ghosts + lmp.atom->nghost);
  lmp.comm->forward_comm();
  const bool all_images = std::equal(given.begin(), given.end(), ghosts, [&](Vec3d a, Vec3d b) {
    return norm_sq(a - b) <= square(round_off) * (box_sq + norm_sq(a));
  });
  std::copy(given.begin(), given.end(), ghosts);
  int moved = all_images ? 0 : 1;
  MPI_Allreduce(MPI_IN_PLACE, &moved, 1, MPI_INT, MPI_MAX, lmp.world);
  return moved != 0;
}

}  // namespace tessera
