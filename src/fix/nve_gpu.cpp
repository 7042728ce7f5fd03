#include "fix/nve_gpu.h"

#include "atom.h"
#include "step/host_atoms.h"
#include "step/in_parallel.h"

namespace tessera {

void NveGPU::advance_on_host(bool drifts) {
  std::vector<double> per_force(atom->ntypes + 1);
  for (int type = 1; atom->rmass == nullptr && type <= atom->ntypes; ++type) {
    per_force[type] = dtf / atom->mass[type];
  }
  Vec3d* const position = as_vectors(atom->x);
  Vec3d* const velocity = as_vectors(atom->v);
  const Vec3d* const force = as_vectors(atom->f);
  in_parallel(atom->nlocal, [=, groups = atom->mask, types = atom->type, masses = atom->rmass,
                             group = groupbit, kick = dtf, drift = dtv](int begin, int end) {
    for (int i = begin; i < end; ++i) {
      if ((groups[i] & group) == 0) continue;
      const Vec3d kicked =
          velocity[i] + force[i] * (masses != nullptr ? kick / masses[i] : per_force[types[i]]);
      velocity[i] = kicked;
      if (drifts) position[i] += kicked * drift;
    }
  });
}

}  // namespace tessera
