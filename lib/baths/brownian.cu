// One thread moves one atom.
#include "lib/baths/brownian.h"

#include "lib/atoms/moving_atoms.h"
#include "lib/baths/atom_noise.h"

namespace tessera {
namespace {

template <class Real>
struct Diffuse {
  static constexpr int block_size = atom_block_size;
  MovingAtoms<Real> atoms;
  BrownianSettings settings;
  const StepLog* step_log;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = thread.global_index();
    if (!atoms.in_group(atom, settings.group)) return;
    const Vec3d position = atoms.position[atom];
    Vec3d velocity = atoms.force_on(atom) * settings.mobility;
    if (settings.noise_speed != 0) {
      const RandomWords words = atom_words(settings.noise, atoms, atom, load(&step_log->step));
      velocity +=
          (settings.normal ? normal_vector(words) : uniform_vector(words)) * settings.noise_speed;
    }
    velocity = within_dimensions(*atoms.box, velocity);
    atoms.velocity[atom] = velocity;
    atoms.position[atom] = position + velocity * settings.dt;
  }
};

}  // namespace

void Brownian::initial_integrate(Stream& stream) {
  for_each_atom<Diffuse>(stream, system_, settings_, system_.step_log.data());
}

}  // namespace tessera
