// One thread moves one atom.
#include "lib/integrators/velocity_verlet.h"

#include "lib/atoms/moving_atoms.h"
#include "lib/integrators/rotation.h"

namespace tessera {
namespace {

template <class Real>
struct KickAndDrift {
  static constexpr int block_size = atom_block_size;
  MovingAtoms<Real> atoms;
  int group;
  TimeStep step;
  bool drift;
  double max_speed_sq = 0;
  int* times_limited = nullptr;  // null if there is no limit

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = thread.global_index();
    if (!atoms.in_group(atom, group)) return;
    Vec3d position{};
    if (drift) position = atoms.position[atom];
    Vec3d velocity = atoms.velocity[atom] + atoms.kick(atom, step.half_kick());
    if (times_limited != nullptr && norm_sq(velocity) > max_speed_sq) {
      velocity = velocity * std::sqrt(max_speed_sq / norm_sq(velocity));
      atomic_add(times_limited, 1);
    }
    atoms.velocity[atom] = velocity;
    if (drift) atoms.position[atom] = position + velocity * step.dt;
  }
};

}  // namespace

void VelocityVerlet::initial_integrate(Stream& stream) {
  for_each_atom<KickAndDrift>(stream, system_, group_, step_, true);
  if (turns_) update_rotors(stream, system_, {group_, nullptr, step_.half_kick(), step_.dt});
}

void VelocityVerlet::final_integrate(Stream& stream, Accumulators /*accumulators*/) {
  for_each_atom<KickAndDrift>(stream, system_, group_, step_, false);
  if (turns_) update_rotors(stream, system_, {group_, nullptr, step_.half_kick(), 0});
}

void LimitedVerlet::configure(int group, TimeStep step, double max_speed_sq, int count) {
  group_ = group;
  step_ = step;
  max_speed_sq_ = max_speed_sq;
  count_.upload(system_.stream, count);
}

void LimitedVerlet::advance(Stream& stream, bool drift) {
  for_each_atom<KickAndDrift>(stream, system_, group_, step_, drift, max_speed_sq_, count_.data());
}

}  // namespace tessera
