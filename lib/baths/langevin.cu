// One thread takes one atom.
#include "lib/baths/langevin.h"

#include "lib/atoms/raise_interrupt.h"
#include "lib/atoms/spheres.h"
#include "lib/baths/bath.h"
#include "lib/observe/thermometer_kernels.h"

namespace tessera {
namespace {

template <class Real, class AnyBias>
struct AddBathForces {
  static constexpr int block_size = atom_block_size;

  MovingAtoms<Real> atoms;
  AnyBias bias;
  Bath bath;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const LangevinSettings& settings = bath.settings;
    const int atom = thread.global_index();
    Vec3d noise{};
    const bool member = atoms.in_group(atom, settings.group);
    if (member) {
      const std::int64_t step = load(&bath.step_log->step);
      BathPush push(bath, atoms, atom, step, bath_temperature(bath, step, atom));
      const Vec3d thermal = bias.thermal(atom, atoms.position[atom], atoms.velocity[atom]);
      if constexpr (AnyBias::exists) {
        // As on the CPU, a zero is how a bias says that a component is not thermal.
        for (int axis = 0; axis < 3; ++axis) {
          if (thermal[axis] == 0) push.noise.set(axis, 0);
        }
      }
      noise = push.noise;
      const Vec3d force = push.force(thermal);
      atoms.set_force(atom, atoms.force_on(atom) + force);
      if (bath.forces != nullptr) bath.forces[atoms.host_index[atom]] = force;
    } else if (bath.forces != nullptr && atom < atoms.count) {
      bath.forces[atoms.host_index[atom]] = {};
    }
    if (settings.zero_sum) {
      // The energy counts the members, since the group may be dynamic.
      add_sums(thread, bath.noise_sum,
               Sums<double>{member ? 1.0 : 0.0, 0, {noise.x, noise.y, noise.z, 0, 0, 0}});
    }
  }
};

// Like the CPU, this applies the moments about the body's axes to the lab's axes.
struct AddBathTorques {
  AtomStore::View atoms;
  Bath bath;

  TESSERA_DEVICE void operator()(int atom) const {
    const LangevinSettings& settings = bath.settings;
    if ((atoms.groups[atom] & settings.group) == 0) return;
    const std::int64_t step = bath.step_log->step;
    const int host = atoms.host_index[atom];
    const Rotor rotor = atoms.rotors.get(host);
    const Vec3d inertia = rotor.inertia(atoms.mass[atom]);
    const Frame<double> axes = rotor.orientation.frame();
    const Vec3d coupling = inertia * (settings.rotational_scale * bath.rates[atoms.type[atom]]);
    const Vec3d noise_sq = coupling * (settings.noise_sq * bath_temperature(bath, step, atom));
    const Vec3d width{std::sqrt(noise_sq.x), std::sqrt(noise_sq.y), std::sqrt(noise_sq.z)};
    atoms.rotors.torque[host] +=
        bath_draw(bath, atoms, atom, step, 1) * width -
        axes.to_lab(rotor.body_spin(axes, inertia)) * coupling * settings.drag;
  }
};

struct AddSphereTorques {
  // With this factor on the damping, a ball's drags are in the ratio of Stokes's laws.
  static constexpr double stokes_scale = 10.0 / 3;
  AtomStore::View atoms;
  Spheres spheres;
  Bath bath;

  TESSERA_DEVICE void operator()(int atom) const {
    const LangevinSettings& settings = bath.settings;
    if ((load(atoms.groups + atom) & settings.group) == 0) return;
    const std::int64_t step = load(&bath.step_log->step);
    const double inertia =
        Spheres::ball_inertia * load(atoms.mass + atom) * square(load(spheres.radius + atom));
    const double coupling = inertia * stokes_scale * load(bath.rates + load(atoms.type + atom));
    const double noise_sq = coupling * settings.noise_sq * bath_temperature(bath, step, atom);
    atoms.rotors.torque[load(atoms.host_index + atom)] +=
        bath_draw(bath, atoms, atom, step, 1) * std::sqrt(noise_sq) -
        spheres.angular_velocity[atom] * (coupling * settings.drag);
  }
};

template <class Real>
struct RemoveMeanNoise {
  static constexpr int block_size = atom_block_size;
  MovingAtoms<Real> atoms;
  Bath bath;
  Interrupt* interrupt;
  InterruptCause if_empty;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const Sums<double>& part = bath.noise_sum->copy[thread.lane()];
    const double count = warp_sum(thread, part.energy);
    const Vec3d mean =
        warp_sum(thread, Vec3d{part.virial.xx, part.virial.yy, part.virial.zz}) * (1 / count);
    const int atom = thread.global_index();
    if (atom == 0 && count == 0) raise_interrupt(interrupt, if_empty);
    if (!atoms.in_group(atom, bath.settings.group)) return;
    atoms.set_force(atom, atoms.force_on(atom) - mean);
    if (bath.forces != nullptr) bath.forces[atoms.host_index[atom]] -= mean;
  }
};

struct StartTally {
  BathWork* work;

  TESSERA_DEVICE void operator()(int copy) const {
    work->step_before.copy[copy] = work->last_step.copy[copy];
    work->last_step.copy[copy] = {};
  }
};

template <class Real>
struct TallyWork {
  static constexpr int block_size = atom_block_size;
  MovingAtoms<Real> atoms;
  Bath bath;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = thread.global_index();
    Sums<double> sums{};
    if (atoms.in_group(atom, bath.settings.group)) {
      sums.energy = dot(bath.forces[atoms.host_index[atom]], atoms.velocity[atom]);
    }
    add_sums(thread, &bath.work->last_step, sums);
    add_sums(thread, &bath.work->all_steps, sums);
  }
};

}  // namespace

Langevin::Langevin(System& system)
    : StepAction(system),
      rates_(system.device, "fix state"),
      noise_sum_(system.device, "fix state", 1),
      forces_(system.device, "Langevin forces"),
      work_(system.device, "fix state"),
      rank_sums_(system),
      temperatures_(system, 1),
      formulas_(system),
      thermometer_(system) {}

void Langevin::configure(const LangevinSettings& settings,
                         const std::vector<double>& damping_scales, const Temperature& temperature,
                         double last_power) {
  settings_ = settings;
  if_empty_ = system_.errors.cause_for(
      "Cannot zero Langevin force of 0 atoms at step {step}. Keep atoms in the group, or use zero "
      "no");
  thermometer_.configure(temperature);
  std::vector<double> rates(damping_scales.size());
  for (std::size_t type = 0; type < rates.size(); ++type) rates[type] = 1 / damping_scales[type];
  rates_.upload(system_.stream, rates);
  BathWork work{};
  work.last_step.copy[0].energy = last_power;
  work_.upload(system_.stream, work);
  if (settings.tally) forces_.upload(system_.stream, std::vector<Vec3d>(system_.atoms.count()));
}

void Langevin::reserve() {
  formulas_.reserve();
  if (settings_.tally) forces_.grow(system_.stream, system_.atoms.count());
}

Bath Langevin::view() const {
  return {settings_,
          rates_.data(),
          system_.step_log.data(),
          system_.slots.view().id,
          system_.ranks.me(),
          noise_sum_.data(),
          settings_.tally ? forces_.data() : nullptr,
          work_.data(),
          temperatures_.current(),
          formulas_.outputs().of_atom[0]};
}

bool Langevin::is_plain() const {
  return !settings_.planned && formulas_.empty() && !settings_.zero_sum && !settings_.tally &&
         settings_.rotational_scale == 0 && !settings_.spins_spheres && !thermometer_.bias();
}

void Langevin::compute(Stream& stream, const Outputs& /*outputs*/) {
  const Bath bath = view();
  if (settings_.planned) temperatures_.fetch(stream);
  formulas_.evaluate(stream);
  thermometer_.update_bias(stream);
  if (settings_.zero_sum) clear_accumulator(stream, noise_sum_.data());
  for_each_atom_with_bias<AddBathForces>(stream, system_, thermometer_.bias(), bath);
  if (settings_.rotational_scale != 0) {
    for_each(stream, system_.atoms.count(), AddBathTorques{system_.atoms.view(), bath});
  }
  if (settings_.spins_spheres) {
    for_each(stream, system_.atoms.count(),
             AddSphereTorques{system_.atoms.view(), Spheres::of(system_.atoms), bath});
  }
  if (!settings_.zero_sum) return;
  rank_sums_.total(stream, noise_sum_.data());
  for_each_atom<RemoveMeanNoise>(stream, system_, bath, system_.interrupt.data(), if_empty_);
}

void Langevin::end_of_step(Stream& stream) {
  if (!settings_.tally) return;
  for_each(stream, Accumulator::copies, StartTally{work_.data()});
  for_each_atom<TallyWork>(stream, system_, view());
}

std::vector<Vec3d> Langevin::download_forces() {
  return forces_.download(system_.stream, system_.atoms.count());
}

std::vector<Copy> Langevin::reports() const {
  if (!settings_.tally) return {};
  return {work_.to_host()};
}

}  // namespace tessera
