// One thread moves one atom.
#include "lib/integrators/prescribed_motion.h"

#include "lib/external/operation_kernels.h"

namespace tessera {
namespace {

template <class Real>
struct KickAlong {
  static constexpr int block_size = atom_block_size;
  MovingAtoms<Real> atoms;
  int group;
  Vec3d axes;
  TimeStep step;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = thread.global_index();
    if (!atoms.in_group(atom, group)) return;
    atoms.velocity[atom] += replace_along(axes, {}, atoms.kick(atom, step.half_kick()));
  }
};

}  // namespace

template class PerAtomAction<FollowPath>;

void PrescribedMotion::final_integrate(Stream& stream, Accumulators /*accumulators*/) {
  if (free_axes_ == Vec3d{}) return;
  for_each_atom<KickAlong>(stream, system_, scope_.groups, free_axes_, step_);
}

}  // namespace tessera
