// One thread takes one atom, in two passes: the first measures, and the second mixes and measures
// again. Both draw the same noise, which costs less than storing it. After each, one warp reads
// the sums.
#include "lib/baths/velocity_mixing.h"

#include "lib/baths/atom_noise.h"
#include "lib/observe/thermometer_kernels.h"

namespace tessera {
namespace {

struct Mixer {
  MixingSettings settings;
  Thermometer::View of_atoms, of_noise;
  const StepLog* step_log;
  VelocityMixing::State* state;

  TESSERA_DEVICE Vec3d random_velocity(const AtomStore::View& atoms, int atom) const {
    const Vec3d normal =
        normal_vector(atom_words(settings.noise, atoms, atom, load(&step_log->step)));
    return within_dimensions(*atoms.box, normal) * inverse_sqrt(load(atoms.mass + atom));
  }
  TESSERA_DEVICE double kinetic_energy(const KineticReading& reading) const {
    return reading.total().trace() * settings.kinetic_to_energy / 2;
  }
};

template <class Real, class AnyBias>
struct MeasureBoth {
  static constexpr int block_size = atom_block_size;
  MovingAtoms<Real> atoms;
  AnyBias bias;
  Mixer mixer;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = thread.global_index();
    Vec3d velocity{};
    if (atom < atoms.count) velocity = atoms.velocity[atom];
    add_kinetic(thread, mixer.of_atoms, atoms, bias, velocity);
    if (atoms.in_group(atom, mixer.settings.group)) velocity = mixer.random_velocity(atoms, atom);
    add_kinetic(thread, mixer.of_noise, atoms, bias, velocity);
  }
};

struct ChooseShares {
  static constexpr int block_size = warp_size;
  Mixer mixer;
  StepRows<double>::View targets;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const double target = targets.at(mixer.step_log->step);
    const KineticReading before = read_kinetic(thread, mixer.of_atoms);
    const KineticReading noise = read_kinetic(thread, mixer.of_noise);
    if (thread.lane() != 0) return;
    const MixingSettings& settings = mixer.settings;
    VelocityMixing::State& state = *mixer.state;
    state = {state.energy, mixer.kinetic_energy(before), 1, 0};
    if (before.freedoms < 1) return;
    state.memory = settings.memory;
    state.noise_scale =
        std::sqrt((1 - square(settings.memory)) * target /
                  noise.temperature(settings.boltzmann / settings.kinetic_to_energy));
  }
};

template <class Real, class AnyBias>
struct Mix {
  static constexpr int block_size = atom_block_size;
  MovingAtoms<Real> atoms;
  AnyBias bias;
  Mixer mixer;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = thread.global_index();
    Vec3d velocity{};
    if (atom < atoms.count) velocity = atoms.velocity[atom];
    if (atoms.in_group(atom, mixer.settings.group)) {
      const VelocityMixing::State state = load(mixer.state);
      velocity = change_thermal(bias, atom, atoms.position[atom], velocity, [&](Vec3d thermal) {
        return thermal * state.memory + mixer.random_velocity(atoms, atom) * state.noise_scale;
      });
      atoms.velocity[atom] = velocity;
    }
    add_kinetic(thread, mixer.of_atoms, atoms, bias, velocity);
  }
};

struct TallyHeat {
  static constexpr int block_size = warp_size;
  Mixer mixer;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const double after = mixer.kinetic_energy(read_kinetic(thread, mixer.of_atoms));
    if (thread.lane() == 0) mixer.state->energy += mixer.state->kinetic_before - after;
  }
};

}  // namespace

VelocityMixing::VelocityMixing(System& system)
    : ScheduledAction(system),
      targets_(system),
      state_(system.device, "fix state"),
      of_atoms_(system),
      of_noise_(system) {}

void VelocityMixing::configure(const MixingSettings& settings, const Temperature& temperature,
                               double energy) {
  settings_ = settings;
  of_atoms_.configure(temperature);
  of_noise_.configure(temperature);
  state_.upload(system_.stream, {energy, 0, 1, 0});
}

void VelocityMixing::end_of_step(Stream& stream) {
  if (!due_) return;
  const Mixer mixer{settings_, of_atoms_.view(), of_noise_.view(), system_.step_log.data(),
                    state_.data()};
  for_each_atom_with_bias<MeasureBoth>(stream, system_, of_atoms_.bias(), mixer);
  of_atoms_.finish_sum(stream, {});
  of_noise_.finish_sum(stream, {});
  launch(stream, 1, ChooseShares{mixer, targets_.view()});
  // As on the CPU, the bias is the one that was measured last, on the noise.
  for_each_atom_with_bias<Mix>(stream, system_, of_noise_.bias(), mixer);
  of_atoms_.finish_sum(stream, {});
  launch(stream, 1, TallyHeat{mixer});
}

}  // namespace tessera
