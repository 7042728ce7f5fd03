// One thread moves one atom.
#include "lib/baths/gjf.h"

#include "lib/baths/atom_noise.h"
#include "lib/observe/thermometer_kernels.h"

namespace tessera {
namespace {

// Gives the atoms their second velocities, and keeps those that they had in their place.
template <class Real>
struct ChangePlaces {
  static constexpr int block_size = atom_block_size;
  MovingAtoms<Real> atoms;
  int group;
  Vec3d* second;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = thread.global_index();
    if (!atoms.in_group(atom, group)) return;
    Vec3d& other = second[load(atoms.host_index + atom)];
    const Vec3d velocity = atoms.velocity[atom];
    atoms.velocity[atom] = other;
    other = velocity;
  }
};

enum class StartFrom : bool { velocity, second };

// A half kick, and then the bath between two half drifts.
template <class Real, class AnyBias>
struct KickAndDriftInBath {
  static constexpr int block_size = atom_block_size;
  MovingAtoms<Real> atoms;
  AnyBias bias;
  GjfSettings settings;
  StartFrom start;
  Vec3d* second;
  const StepLog* step_log;
  const double* planned_temperature;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = thread.global_index();
    if (!atoms.in_group(atom, settings.group)) return;
    const std::int64_t step = load(&step_log->step);
    const double temperature = settings.planned
                                   ? load(planned_temperature)
                                   : settings.ramp.between(settings.start, settings.stop, step);
    const Vec3d noise =
        within_dimensions(*atoms.box,
                          normal_vector(atom_words(settings.noise, atoms, atom, step))) *
        std::sqrt(settings.noise_sq * temperature / load(atoms.mass + atom));

    Vec3d& other = second[load(atoms.host_index + atom)];
    const Vec3d kicked = *(start == StartFrom::second ? &other : atoms.velocity + atom) +
                         atoms.kick(atom, settings.step.half_kick());
    const Vec3d midway = atoms.position[atom] + kicked * (settings.step.dt / 2);
    const Vec3d thermal = bias.thermal(atom, midway, kicked);
    const Vec3d half_step = thermal * settings.root_c1 + noise;
    const Vec3d velocity =
        (kicked - thermal) + (half_step * settings.attenuation + noise) * (1 / settings.root_c1);
    other = (kicked - thermal) + half_step;
    atoms.velocity[atom] = velocity;
    atoms.position[atom] = midway + velocity * (settings.step.dt / 2);
  }
};

template <class Real>
struct Kick {
  static constexpr int block_size = atom_block_size;
  MovingAtoms<Real> atoms;
  int group;
  TimeStep step;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = thread.global_index();
    if (atoms.in_group(atom, group)) atoms.velocity[atom] += atoms.kick(atom, step.half_kick());
  }
};

}  // namespace

Gjf::Gjf(System& system)
    : ScheduledAction(system),
      second_velocities_(system, "per-atom values of fixes", 3),
      temperatures_(system, 1),
      thermometer_(system) {}

void Gjf::configure(const GjfSettings& settings, const Temperature& temperature) {
  settings_ = settings;
  thermometer_.configure(temperature);
}

Vec3d* Gjf::second() const { return reinterpret_cast<Vec3d*>(second_velocities_.data()); }

void Gjf::initial_integrate(Stream& stream) {
  if (settings_.planned) temperatures_.fetch(stream);
  StartFrom start = settings_.shows_half_step ? StartFrom::second : StartFrom::velocity;
  if (thermometer_.bias_needs_updates()) {
    if (std::exchange(start, StartFrom::velocity) == StartFrom::second) {
      for_each_atom<ChangePlaces>(stream, system_, settings_.group, second());
    }
    thermometer_.update_bias(stream);
  }
  for_each_atom_with_bias<KickAndDriftInBath>(stream, system_, thermometer_.bias(), settings_,
                                              start, second(), system_.step_log.data(),
                                              temperatures_.current());
}

void Gjf::final_integrate(Stream& stream, Accumulators /*accumulators*/) {
  for_each_atom<Kick>(stream, system_, settings_.group, settings_.step);
}

void Gjf::end_of_step(Stream& stream) {
  if (!due_ || !settings_.shows_half_step) return;
  for_each_atom<ChangePlaces>(stream, system_, settings_.group, second());
}

}  // namespace tessera
