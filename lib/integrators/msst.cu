// The atom kernels use one thread an atom. Between them one warp totals the sums, and its first
// lane advances the volume. The operator splitting is the CPU's, so that trajectories agree.
#include "lib/integrators/msst.h"

#include <utility>

#include "lib/atoms/raise_interrupt.h"
#include "lib/observe/thermometer_kernels.h"

namespace tessera {
namespace {

// Under y' = push + rate * y, y changes in `time` as if it kept its first slope for this long.
TESSERA_DEVICE double effective_time(double rate, double time) {
  return rate == 0 ? time : std::expm1(rate * time) / rate;
}

// Half a step of an atom's velocity. The heat of the cell's viscosity goes to the atoms, and
// compression speeds them up along the shock.
template <class Real>
TESSERA_DEVICE Vec3d kicked(const MsstSettings& settings, const MsstState& state, double volume,
                            const MovingAtoms<Real>& atoms, int atom, Vec3d velocity) {
  const double inverse_mass = 1 / load(atoms.mass + atom);
  const double strain_rate = state.volume_rate / volume;
  const double heating = settings.viscosity == 0 ? 0
                                                 : settings.viscosity * state.volume_rate *
                                                       strain_rate * inverse_mass / state.speeds_sq;
  const double along = heating - 2 * strain_rate;
  const double across_time = effective_time(heating, settings.step.dt / 2);
  Vec3d rate{heating, heating, heating};
  Vec3d time{across_time, across_time, across_time};
  rate.set(settings.axis, along);
  time.set(settings.axis, effective_time(along, settings.step.dt / 2));
  const Vec3d push = atoms.force_on(atom) * (settings.step.force_to_velocity * inverse_mass);
  return velocity + (push + rate * velocity) * time;
}

// Adds the thread's atom, if it has one: its squared speed as the energy, and m v v as the virial.
TESSERA_DEVICE void add_motion(Thread thread, Accumulator* accumulator, bool in_group, double mass,
                               Vec3d velocity) {
  add_sums(thread, accumulator,
           Sums<double>{in_group ? norm_sq(velocity) : 0, 0, outer(velocity, velocity * mass)});
}

// For one warp. It leaves the accumulator at zero.
TESSERA_DEVICE Sums<double> take_sums(Thread thread, Accumulator* accumulator) {
  const Sums<double> sums = warp_total(thread, *accumulator);
  accumulator->copy[thread.lane()] = {};
  return sums;
}

// Half a step of the volume's rate of change.
TESSERA_DEVICE void kick_volume(const MsstSettings& settings, const Box& box, MsstState& state) {
  const PressureGauge& gauge = settings.gauge;
  const Tensor<double> p = gauge.read(box, {state.kinetic, {}, 0}, state.virial);
  const double volume = box.volume();
  const double excess = (Vec3d{p.xx, p.yy, p.zz}[settings.axis] - settings.initial_pressure) /
                        (gauge.energy_to_pressure * gauge.kinetic_to_energy);
  const double rayleigh = settings.total_mass * (settings.initial_volume - volume) *
                          square(settings.shock_speed / settings.initial_volume);
  const double mobility = settings.total_mass / settings.cell_mass;
  double push = mobility * (excess - rayleigh);
  // The equations would also allow an expansion without end.
  if (volume > settings.initial_volume) push = -std::fabs(push);
  const double rate = -mobility * settings.viscosity / volume;
  state.volume_rate +=
      (push + rate * state.volume_rate) * effective_time(rate, settings.step.dt / 2);
}

// About its middle, and with its tilts held.
TESSERA_DEVICE BoxMap stretch_box(Box& box, int axis, double factor) {
  Vec3d lo = box.lo;
  Vec3d size = box.cell.diagonal();
  lo.set(axis, lo[axis] + size[axis] * (1 - factor) / 2);
  size.set(axis, size[axis] * factor);
  return reshape(box, lo, {size.x, size.y, size.z, box.cell.xy, box.cell.xz, box.cell.yz});
}

enum class Kick { none, trial, last };

// Sums the velocities as they are, as the first kick would leave them, or after the last kick.
template <class Real>
struct KickAndSum {
  static constexpr int block_size = atom_block_size;
  MovingAtoms<Real> atoms;
  MsstSettings settings;
  Kick kick;
  const MsstState* state;
  const MsstMotion* motion;
  Accumulator* sums;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = thread.global_index();
    const bool in_group = atoms.in_group(atom, settings.group);
    Vec3d velocity{};
    if (atom < atoms.count) velocity = atoms.velocity[atom];
    if (in_group && kick != Kick::none) {
      const double volume = kick == Kick::trial ? motion->volume : atoms.box->volume();
      velocity = kicked(settings, *state, volume, atoms, atom, velocity);
      if (kick == Kick::last) atoms.velocity[atom] = velocity;
    }
    const bool counted = atoms.in_group(atom, settings.temperature_group);
    add_motion(thread, sums, in_group, counted ? load(atoms.mass + atom) : 0, velocity);
  }
};

struct BeginStep {
  static constexpr int block_size = warp_size;
  MsstSettings settings;
  MsstState* state;
  Accumulator* sums;  // null if the state has them
  Box* box;
  MsstMotion* motion;
  Interrupt* interrupt;
  InterruptCause collapse;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const Sums<double> fresh = sums != nullptr ? take_sums(thread, sums) : Sums<double>{};
    if (thread.lane() != 0) return;
    MsstState now = *state;
    if (sums != nullptr) {
      now.speeds_sq = fresh.energy;
      now.kinetic = fresh.virial;
    }
    Box moved = *box;
    kick_volume(settings, moved, now);
    const double start = moved.volume();
    const double middle = start + now.volume_rate * settings.step.dt / 2;
    const double end = middle + now.volume_rate * settings.step.dt / 2;
    if (!(end > 0 && std::isfinite(end))) return raise_interrupt(interrupt, collapse);
    const BoxMap before_drift = stretch_box(moved, settings.axis, middle / start);
    const BoxMap after_drift = stretch_box(moved, settings.axis, end / middle);
    *motion = {start, before_drift, after_drift, middle / start, end / middle};
    *box = moved;
    *state = now;
  }
};

struct TotalTrial {
  static constexpr int block_size = warp_size;
  MsstState* state;
  Accumulator* sums;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const double speeds_sq = take_sums(thread, sums).energy;
    if (thread.lane() == 0) state->speeds_sq = speeds_sq;
  }
};

// The box takes all atoms along, also those outside the group.
template <class Real>
struct KickAndMove {
  static constexpr int block_size = atom_block_size;
  MovingAtoms<Real> atoms;
  MsstSettings settings;
  const MsstState* state;
  const MsstMotion* motion;

  TESSERA_DEVICE Vec3d stretched(Vec3d velocity, double factor) const {
    velocity.set(settings.axis, velocity[settings.axis] * factor);
    return velocity;
  }

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = thread.global_index();
    if (atom >= atoms.count) return;
    const bool in_group = atoms.in_group(atom, settings.group);
    Vec3d position = motion->before_drift(atoms.position[atom]);
    Vec3d velocity = atoms.velocity[atom];
    if (in_group) velocity = kicked(settings, *state, motion->volume, atoms, atom, velocity);
    velocity = stretched(velocity, motion->stretch_before);
    if (in_group) position += velocity * settings.step.dt;
    position = motion->after_drift(position);
    atoms.velocity[atom] = stretched(velocity, motion->stretch_after);
    atoms.position[atom] = position;
  }
};

struct EndStep {
  static constexpr int block_size = warp_size;
  MsstSettings settings;
  MsstState* state;
  Accumulator* sums;
  Accumulators accumulators;
  const Box* box;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const Tensor<double> virial = total_virial(thread, accumulators);
    const Sums<double> motion = take_sums(thread, sums);
    if (thread.lane() != 0) return;
    const double travelled =
        settings.shock_speed * box->volume() / settings.initial_volume * settings.step.dt;
    MsstState now{state->volume_rate, motion.energy, state->lagrangian_position - travelled, virial,
                  motion.virial};
    kick_volume(settings, *box, now);
    *state = now;
  }
};

}  // namespace

Msst::Msst(System& system)
    : StepAction(system),
      collapse_(system.errors.cause_for("Non-numeric box dimensions - simulation unstable: fix "
                                        "msst has collapsed the box at step "
                                        "{step}. Raise its q or mu, or use a shorter time step")),
      state_(system.device, "fix state"),
      motion_(system.device, "fix state", 1),
      sums_(system.device, "tallies", 2),
      rank_sums_(system) {}

void Msst::upload(const MsstSettings& settings, const MsstState& state) {
  settings_ = settings;
  sums_.zero(system_.stream, 1);
  state_.upload(system_.stream, state);
  just_uploaded_ = true;
  sums_known_ = false;
}

int Msst::prepare(std::int64_t /*step*/, Reports /*reports*/) {
  sums_known_ = !std::exchange(just_uploaded_, false) && settings_.undisturbed;
  return sums_known_ ? 1 : 0;
}

void Msst::initial_integrate(Stream& stream) {
  Accumulator* sums = sums_.data();
  const auto sum = [&](Kick kick) {
    for_each_atom<KickAndSum>(stream, system_, settings_, kick, state_.data(), motion_.data(),
                              sums);
    rank_sums_.total(stream, sums);
  };
  if (!sums_known_) sum(Kick::none);
  launch(stream, 1,
         BeginStep{settings_, state_.data(), sums_known_ ? nullptr : sums, system_.atoms.view().box,
                   motion_.data(), system_.interrupt.data(), collapse_});
  // The viscous heat is shared out by the speeds in the middle of the step.
  if (settings_.viscosity != 0) {
    sum(Kick::trial);
    launch(stream, 1, TotalTrial{state_.data(), sums});
  }
  for_each_atom<KickAndMove>(stream, system_, settings_, state_.data(), motion_.data());
}

void Msst::final_integrate(Stream& stream, Accumulators accumulators) {
  Accumulator* sums = sums_.data();
  for_each_atom<KickAndSum>(stream, system_, settings_, Kick::last, state_.data(), motion_.data(),
                            sums);
  if (system_.ranks.several()) {
    rank_sums_.total(stream, {{sums, 1}, accumulators}, sums);
    accumulators = {sums + 1, 1};
  }
  launch(stream, 1,
         EndStep{settings_, state_.data(), sums, accumulators, system_.atoms.view().box});
}

}  // namespace tessera
