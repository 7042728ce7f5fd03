// One thread moves one atom.
#include "lib/integrators/velocity_verlet.h"

#include "lib/atoms/moving_atoms.h"
#include "lib/integrators/spins.h"

namespace tessera {
namespace {

enum class Drift : bool { no, yes };

template <class Real>
struct KickAndDrift {
  static constexpr int block_size = atom_block_size;
  MovingAtoms<Real> atoms;
  int group;
  TimeStep step;
  Drift drift;
  Spins spins;
  double max_speed_sq = 0;
  int* times_limited = nullptr;  // null if there is no limit

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = thread.global_index();
    if (!atoms.in_group(atom, group)) return;
    Vec3d position{};
    if (drift == Drift::yes) position = atoms.position[atom];
    Vec3d velocity = atoms.velocity[atom] + atoms.kick(atom, step.half_kick());
    spins.scale_and_kick(atoms, atom, 1, step.half_kick());
    if (times_limited != nullptr && norm_sq(velocity) > max_speed_sq) {
      velocity = velocity * std::sqrt(max_speed_sq / norm_sq(velocity));
      atomic_add(times_limited, 1);
    }
    atoms.velocity[atom] = velocity;
    if (drift == Drift::yes) atoms.position[atom] = position + velocity * step.dt;
  }
};

}  // namespace

void VelocityVerlet::initial_integrate(Stream& stream) {
  for_each_atom<KickAndDrift>(stream, system_, group_, step_, Drift::yes,
                              Spins::of(system_, rotation_));
  turn_dipoles(stream, system_, group_, rotation_.dipoles, step_.dt);
  if (has_rotors()) update_rotors(stream, system_, {group_, nullptr, step_.half_kick(), step_.dt});
}

void VelocityVerlet::final_integrate(Stream& stream, Accumulators /*accumulators*/) {
  for_each_atom<KickAndDrift>(stream, system_, group_, step_, Drift::no,
                              Spins::of(system_, rotation_));
  if (has_rotors()) update_rotors(stream, system_, {group_, nullptr, step_.half_kick(), 0});
}

void LimitedVerlet::configure(int group, TimeStep step, double max_speed_sq, int count) {
  group_ = group;
  step_ = step;
  limit_sq_ = max_speed_sq;
  count_.upload(system_.stream, count);
}

void LimitedVerlet::initial_integrate(Stream& stream) {
  for_each_atom<KickAndDrift>(stream, system_, group_, step_, Drift::yes, Spins{}, limit_sq_,
                              count_.data());
}

void LimitedVerlet::final_integrate(Stream& stream, Accumulators /*accumulators*/) {
  for_each_atom<KickAndDrift>(stream, system_, group_, step_, Drift::no, Spins{}, limit_sq_,
                              count_.data());
}

}  // namespace tessera
