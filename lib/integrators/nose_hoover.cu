// The atom kernels use one thread an atom. Between them one warp totals the sums, and advances the
// thermostat and the box on a shared copy of their state.
#include "lib/integrators/nose_hoover.h"

#include "lib/atoms/raise_interrupt.h"
#include "lib/integrators/nose_hoover_update.h"
#include "lib/integrators/spins.h"
#include "lib/observe/thermometer_kernels.h"

namespace tessera {

namespace {

// What the atom kernels need to know of a step.
struct Plan {
  int group;
  int dilate_group;  // 0 without a barostat
  TimeStep step;
  Sllod sllod;
  const NoseHooverFirstHalf* first_half;
  int rotor_group = 0;  // the ellipsoids that the kernel also kicks or scales
  Spins spins{};

  TESSERA_DEVICE bool barostat() const { return dilate_group != 0; }
};

Plan plan_for(const NoseHooverSettings& settings, const NoseHooverState& state,
              const NoseHooverFirstHalf* first_half) {
  return {settings.group, state.barostat.enabled ? settings.dilate_group : 0, state.step,
          settings.sllod, first_half};
}

// The first `threads` threads of a block call it together.
template <int threads, class T>
TESSERA_DEVICE void copy_together(Thread thread, T& to, const T& from) {
  constexpr int words = sizeof(T) / sizeof(RawWord);
  constexpr int rounds = divide_up(words, threads);
  // All loads come first: the compiler must assume that a store may change the source.
  RawWord held[rounds];
#pragma unroll
  for (int round = 0; round < rounds; ++round) {
    const int word = min(round * threads + thread.index(), words - 1);
    held[round] = reinterpret_cast<const RawWord*>(&from)[word];
  }
#pragma unroll
  for (int round = 0; round < rounds; ++round) {
    const int word = round * threads + thread.index();
    if (word < words) reinterpret_cast<RawWord*>(&to)[word] = held[round];
  }
}

template <class AnyBias>
TESSERA_DEVICE Vec3d thermostat(const AnyBias& bias, const Plan& plan, int atom,
                                const Vec3d& position, Vec3d velocity, double scale) {
  return change_thermal(bias, atom, position, velocity, [&](Vec3d thermal) {
    if constexpr (AnyBias::exists) {
      if (plan.sllod.scheme == Sllod::Scheme::legacy) {
        return thermal * scale + plan.sllod.legacy_push(*bias.box, velocity, thermal, plan.step.dt);
      }
    }
    return thermal * scale;
  });
}

template <class AnyBias>
TESSERA_DEVICE Vec3d couple_to_box(const AnyBias& bias, const BoxCoupling& coupling, int atom,
                                   const Vec3d& position, Vec3d velocity) {
  return change_thermal(bias, atom, position, velocity,
                        [&](Vec3d thermal) { return coupling(thermal); });
}

template <class Real, class AnyBias>
struct FirstHalfOfAtoms {
  static constexpr int block_size = atom_block_size;
  MovingAtoms<Real> atoms;
  AnyBias bias;
  Plan plan;
  NoseHooverState* state;
  BoxCoupling* coupling;  // for the second half
  Interrupt* interrupt;

  // The first half was worked out ahead, but a report had to show the end of the last step.
  TESSERA_DEVICE void commit_scalars(Thread thread) const {
    const NoseHooverFirstHalf& prepared = *plan.first_half;
    copy_together<block_size>(thread, *state, prepared.state);
    if (plan.barostat()) {
      copy_together<block_size>(thread, *atoms.box, prepared.new_box);
      copy_together<block_size>(thread, *coupling, prepared.motion.coupling);
    }
    if (thread.index() == 0 && prepared.failure != InterruptCause::none) {
      raise_interrupt(interrupt, prepared.failure);
    }
  }

  TESSERA_DEVICE void drift(Vec3d& position, Vec3d& velocity) const {
    if constexpr (AnyBias::exists) {
      if (plan.sllod.scheme == Sllod::Scheme::reversible) {
        return plan.sllod.drift(*bias.box, plan.step.dt, position, velocity);
      }
    }
    position += velocity * plan.step.dt;
  }

  TESSERA_DEVICE void operator()(Thread thread) const {
    if (thread.block() == 0) commit_scalars(thread);
    const int atom = thread.global_index();
    if (atom >= atoms.count || plan.first_half->failure != InterruptCause::none) return;
    const NoseHooverMotion& motion = plan.first_half->motion;
    const bool dilates = atoms.in_group(atom, plan.dilate_group);
    const Vec3d start = atoms.position[atom];
    Vec3d position = start;
    if (dilates) position = motion.before_drift(position);
    if (atoms.in_group(atom, plan.group)) {
      Vec3d velocity = atoms.velocity[atom];
      // See NoseHoover::advance_first_half().
      if (!has_bins(bias) || !plan.barostat())
        velocity = thermostat(bias, plan, atom, start, velocity, motion.thermostat_scale);
      if (plan.barostat()) velocity = couple_to_box(bias, motion.coupling, atom, start, velocity);
      velocity += atoms.kick(atom, plan.step.half_kick());
      plan.spins.scale_and_kick(atoms, atom, motion.thermostat_scale, plan.step.half_kick());
      drift(position, velocity);
      atoms.velocity[atom] = velocity;
    }
    if (dilates) position = motion.after_drift(position);
    atoms.position[atom] = position;
  }
};

template <class Real, class AnyBias>
struct SecondHalfOfAtoms {
  static constexpr int block_size = atom_block_size;
  MovingAtoms<Real> atoms;
  AnyBias bias;
  Plan plan;
  const BoxCoupling* coupling;
  Thermometer::View thermometer;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = thread.global_index();
    kick_rotor(atoms, atom, plan.rotor_group, 1, plan.step.half_kick());
    Vec3d velocity{};
    if (atom < atoms.count) velocity = atoms.velocity[atom];
    if (atoms.in_group(atom, plan.group)) {
      velocity += atoms.kick(atom, plan.step.half_kick());
      plan.spins.scale_and_kick(atoms, atom, 1, plan.step.half_kick());
      if (plan.barostat())
        velocity = couple_to_box(bias, *coupling, atom, atoms.position[atom], velocity);
      atoms.velocity[atom] = velocity;
    }
    add_kinetic(thread, thermometer, atoms, bias, velocity);
  }
};

template <class Real, class AnyBias>
struct ScaleAndRemap {
  static constexpr int block_size = atom_block_size;
  MovingAtoms<Real> atoms;
  AnyBias bias;
  Plan plan;
  const double* scale;
  Remap remap;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = thread.global_index();
    if (plan.rotor_group != 0) kick_rotor(atoms, atom, plan.rotor_group, load(scale), 0);
    if (atoms.in_group(atom, plan.group)) {
      atoms.velocity[atom] =
          thermostat(bias, plan, atom, atoms.position[atom], atoms.velocity[atom], load(scale));
      plan.spins.scale_and_kick(atoms, atom, load(scale), 0);
    }
    remap.apply(atoms, atom);
  }
};

struct AdvanceScalars {
  static constexpr int block_size = warp_size;
  struct Shared {
    NoseHooverFirstHalf work;
    DeformedBox deformed;
  };

  NoseHooverState* state;
  Thermometer::View thermometer;
  Box* box;
  const StepLog* step_log;
  // For a second half; null for none.
  double* closing_scale;
  Accumulators accumulators;  // none unless they hold a new virial
  BoxUpdate deformation;
  Interrupt* interrupt;
  // For a first half, which follows any second; null for none.
  NoseHooverFirstHalf* first_half;
  Hugoniot hugoniot;
  // Null unless the pressure has a reading of its own, which a first half takes.
  KineticReading* gauged;
  Thermometer::View of_all_atoms;

  // Holds the thermostat's ramp at the temperature that would put the atoms on the Hugoniot.
  TESSERA_DEVICE void aim_at_hugoniot(NoseHooverFirstHalf& work,
                                      const KineticReading& reading) const {
    NoseHooverState& now = work.state;
    const double missing =
        hugoniot.missing_energy(now.gauge, work.new_box, reading, now.virial, now.potential_energy);
    now.thermostat.start = now.thermostat.stop =
        now.thermostat.current + missing / (now.degrees_of_freedom * now.boltzmann);
  }

  TESSERA_DEVICE void operator()(Thread thread, Shared& shared) const {
    NoseHooverFirstHalf& work = shared.work;
    const bool deforms = deformation.plans.rows != nullptr;
    std::int64_t step = step_log->step;
    // The planned box is in pinned memory, so its load starts early and overlaps the second half.
    constexpr int plan_values = sizeof(DeformedBox) / sizeof(double);
    static_assert(plan_values <= warp_size);
    const bool fetches = deforms && thread.lane() < plan_values;
    const double planned =
        fetches ? reinterpret_cast<const double*>(&deformation.plans.at(step))[thread.lane()] : 0;
    copy_together<warp_size>(thread, work.state, *state);
    copy_together<warp_size>(thread, work.new_box, *box);
    KineticReading reading = read_kinetic(thread, thermometer);
    const Tensor<double> virial = total_virial(thread, accumulators);
    const double energy = hugoniot.enabled ? total_energy(thread, accumulators) : 0;
    thread.sync_warp();

    NoseHooverUpdate update(thread, work, gauged);
    if (closing_scale != nullptr) {
      if (update.leads() && accumulators.count > 0) {
        work.state.virial = virial;
        work.state.potential_energy = energy;
      }
      const double scale = update.second_half(reading);
      if (fetches) reinterpret_cast<double*>(&shared.deformed)[thread.lane()] = planned;
      thread.sync_warp();
      if (update.leads()) {
        *closing_scale = scale;
        if (work.failure != InterruptCause::none) raise_interrupt(interrupt, work.failure);
        if (deforms) deformation.apply(shared.deformed, work.new_box);
      }
      thread.sync_warp();
      copy_together<warp_size>(thread, *state, work.state);
      if (deforms) copy_together<warp_size>(thread, *box, work.new_box);
      thread.sync_warp();
      reading.inside = reading.inside * square(scale);
      ++step;
    }
    if (first_half == nullptr) return;
    if (hugoniot.enabled && update.leads()) aim_at_hugoniot(work, reading);
    if (gauged != nullptr) {
      const KineticReading whole = read_kinetic(thread, of_all_atoms);
      if (update.leads()) *gauged = whole;
    }
    update.first_half(reading, step);
    copy_together<warp_size>(thread, *first_half, work);
  }
};

// The CPU flips a box once it leans this much past half a length.
struct CheckTilt {
  const Box* box;
  Interrupt* interrupt;

  TESSERA_DEVICE void operator()(int /*index*/) const {
    constexpr double limit = 0.6;
    const Triangular& h = box->cell;
    if ((box->periodic.y != 0 && std::fabs(h.yz) >= limit * h.yy) ||
        (box->periodic.x != 0 && max(std::fabs(h.xz), std::fabs(h.xy)) >= limit * h.xx)) {
      raise_interrupt(interrupt, InterruptCause::host_rebuild);
    }
  }
};

}  // namespace

NoseHoover::NoseHoover(System& system)
    : StepAction(system),
      state_(system.device, "fix state"),
      first_half_(system.device, "fix state", 1),
      coupling_(system.device, "fix state", 1),
      closing_scale_(system.device, "fix state", 1),
      thermometer_(system),
      gauged_(system.device, "fix state", 1),
      of_all_atoms_(system) {}

void NoseHoover::upload(const NoseHooverSettings& settings, const NoseHooverState& state) {
  settings_ = settings;
  uploaded_ = state;
  const bool scales_rotation = settings.rotation.particles == settings.temperature.groups.particles;
  thermometer_.configure(settings.temperature,
                         {settings.group, scales_rotation ? settings.group : 0});
  if (thermometer_.bins() != nullptr) thermometer_.bins()->outdate_bins();
  if (settings.gauges_all_atoms) of_all_atoms_.configure({{all_atoms, 0}, {1, 0}, std::nullopt});
  state_.upload(system_.stream, state);
  just_uploaded_ = true;
}

int NoseHoover::prepare(std::int64_t /*step*/, Reports /*reports*/) {
  first_half_known_ = !std::exchange(just_uploaded_, false) && looks_ahead();
  sorts_into_bins_ = thermometer_.bins() != nullptr && thermometer_.bins()->take_outdated();
  return (first_half_known_ ? 1 : 0) + (sorts_into_bins_ ? 2 : 0);
}

// With bins the thermostat removes the profile of the last step, and the barostat that of the
// scaled velocities. The thermostat's factor needs no reading, so a first pass finds it.
void NoseHoover::advance_first_half(Stream& stream) {
  const AdvanceScalars advance{state_.data(),
                               thermometer_.view(),
                               system_.atoms.view().box,
                               system_.step_log.data(),
                               nullptr,
                               Accumulators{},
                               BoxUpdate{},
                               nullptr,
                               first_half_.data(),
                               settings_.hugoniot,
                               gauged(),
                               of_all_atoms_.view()};
  if (has_binned_barostat() && uploaded_.thermostat.enabled) {
    launch(stream, 1, advance);
    for_each_atom_with_bias<ScaleAndRemap>(stream, system_, thermometer_.bias(),
                                           plan_for(settings_, uploaded_, first_half_.data()),
                                           &first_half_.data()->motion.thermostat_scale, Remap{});
  }
  if (thermometer_.bins() == nullptr || has_binned_barostat()) thermometer_.sum(stream);
  if (settings_.gauges_all_atoms) of_all_atoms_.sum(stream);
  launch(stream, 1, advance);
}

void NoseHoover::initial_integrate(Stream& stream) {
  rebuilt_ = false;
  if (sorts_into_bins_) thermometer_.bins()->sort_atoms(stream);
  if (!first_half_known_) advance_first_half(stream);
  Plan plan = plan_for(settings_, uploaded_, first_half_.data());
  plan.spins = Spins::of(system_, settings_.rotation);
  std::optional<Bias> bias = thermometer_.bias();
  // The kernel overwrites the box, so the bias reads a copy of the old one.
  if (bias && uploaded_.barostat.enabled) bias->box = &first_half_.data()->old_box;
  for_each_atom_with_bias<FirstHalfOfAtoms>(stream, system_, bias, plan, state_.data(),
                                            coupling_.data(), system_.interrupt.data());
  turn_dipoles(stream, system_, settings_.group, settings_.rotation.dipoles, plan.step.dt);
  if (!has_rotors()) return;
  const double* scale = &first_half_.data()->motion.thermostat_scale;
  update_rotors(stream, system_, {settings_.group, scale, plan.step.half_kick(), plan.step.dt});
}

void NoseHoover::before_rebuild(Stream& stream) {
  if (!uploaded_.barostat.flips) return;
  for_each(stream, 1, CheckTilt{system_.atoms.view().box, system_.interrupt.data()});
}

void NoseHoover::final_integrate(Stream& stream, Accumulators accumulators) {
  Plan plan = plan_for(settings_, uploaded_, first_half_.data());
  plan.spins = Spins::of(system_, settings_.rotation);
  if (has_rotors()) plan.rotor_group = settings_.group;
  const auto second_half = [&](const Plan& part) {
    for_each_atom_with_bias<SecondHalfOfAtoms>(stream, system_, thermometer_.bias(), part,
                                               coupling_.data(), thermometer_.view());
  };
  if (has_binned_barostat() && rebuilt_) {
    // The atoms have lost their bins, so like the CPU this measures between the kick and the
    // barostat.
    Plan kick = plan;
    kick.dilate_group = 0;
    second_half(kick);
    thermometer_.update_bias(stream);
    Plan coupling = plan;
    coupling.step.dt = 0;
    second_half(coupling);
  } else {
    second_half(plan);
  }
  const Accumulators virial =
      thermometer_.finish_sum(stream, uploaded_.barostat.enabled ? accumulators : Accumulators{});

  const BoxUpdate deformation =
      settings_.deformation != nullptr ? settings_.deformation->hand_over() : BoxUpdate{};
  double* scale = closing_scale_.data();
  launch(stream, 1,
         AdvanceScalars{state_.data(), thermometer_.view(), system_.atoms.view().box,
                        system_.step_log.data(), scale, virial, deformation,
                        system_.interrupt.data(), looks_ahead() ? first_half_.data() : nullptr,
                        settings_.hugoniot, gauged(), of_all_atoms_.view()});
  if (!uploaded_.thermostat.enabled) return remap_atoms(stream, system_, deformation.remap());
  for_each_atom_with_bias<ScaleAndRemap>(stream, system_, thermometer_.bias(), plan, scale,
                                         deformation.remap());
}

}  // namespace tessera
