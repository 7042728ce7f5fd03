// The atom kernels use one thread an atom. Between them one warp totals the sums, and its first
// lane advances the thermostat and the box on a shared copy of their state.
#include "integrate/nose_hoover.h"

#include "atoms/raise_halt.h"
#include "force/add_sums.h"
#include "integrate/moving_atoms.h"
#include "integrate/rotation.h"

namespace tessera {
namespace {

struct Plan {
  int group, temperature_group, dilate_group;
  bool barostat;
  TimeStep step;
  const NoseHooverMotion* motion;
  Account* kinetic;
};

Plan plan_for(const NoseHooverState& state, const NoseHooverMotion* motion, Account* kinetic) {
  return {state.group,
          state.temperature.moving,
          state.dilate_group,
          state.barostat.enabled,
          state.step,
          motion,
          kinetic};
}

template <class Real>
struct SumKineticByGroup {
  static constexpr int block_size = atom_block_size;
  MovingAtoms<Real> atoms;
  Plan plan;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = thread.global_index();
    const bool counted = atoms.in_group(atom, plan.temperature_group);
    const bool inside = atoms.in_group(atom, plan.group);
    Sums<double> sums{};
    if (counted) sums.virial = outer(atoms.velocity[atom], atoms.velocity[atom] * atoms.mass[atom]);
    add_sums(thread, plan.kinetic, select(inside, sums, {}));
    if (thread.ballot(counted && !inside) != 0) {
      add_sums(thread, plan.kinetic + 1, select(inside, {}, sums));
    }
  }
};

template <class Real>
struct FirstHalfOfAtoms {
  static constexpr int block_size = atom_block_size;
  MovingAtoms<Real> atoms;
  Plan plan;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = thread.global_index();
    if (atom >= atoms.count) return;
    const NoseHooverMotion& motion = *plan.motion;
    const bool moves = atoms.in_group(atom, plan.group);
    const bool dilates =
        plan.barostat && (plan.dilate_group == 0 || atoms.in_group(atom, plan.dilate_group));
    Vec3d position = atoms.position[atom];
    if (dilates) position = motion.before_drift(position);
    Vec3d velocity{};
    if (moves) {
      velocity = atoms.velocity[atom] * motion.thermostat_scale;
      if (plan.barostat) velocity = motion.couple_to_box(velocity);
      velocity += atoms.kick(atom, plan.step.half_kick());
      position += velocity * plan.step.dt;
    }
    if (dilates) position = motion.after_drift(position);
    if (moves) atoms.velocity[atom] = velocity;
    atoms.position[atom] = position;
  }
};

template <class Real>
struct SecondHalfOfAtoms {
  static constexpr int block_size = atom_block_size;
  MovingAtoms<Real> atoms;
  Plan plan;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = thread.global_index();
    Sums<double> sums{};
    if (atom < atoms.count) {
      Vec3d velocity = atoms.velocity[atom];
      if (atoms.in_group(atom, plan.group)) {
        velocity += atoms.kick(atom, plan.step.half_kick());
        if (plan.barostat) velocity = plan.motion->couple_to_box(velocity);
        atoms.velocity[atom] = velocity;
      }
      if (atoms.in_group(atom, plan.temperature_group)) {
        sums.virial = outer(velocity, velocity * load(atoms.mass + atom));
      }
    }
    add_sums(thread, plan.kinetic, sums);
  }
};

template <class Real>
struct ScaleVelocities {
  static constexpr int block_size = atom_block_size;
  MovingAtoms<Real> atoms;
  Plan plan;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = thread.global_index();
    if (!atoms.in_group(atom, plan.group)) return;
    atoms.velocity[atom] = atoms.velocity[atom] * plan.motion->thermostat_scale;
  }
};

struct AdvanceScalars {
  static constexpr int block_size = warp_size;
  struct Shared {
    NoseHooverState state;
  };

  bool first_half;
  NoseHooverState* state;
  NoseHooverMotion* motion;
  Account* kinetic;
  Accounts accounts;  // none unless they hold a new virial
  Box* box;
  const Journal* journal;
  Halt* halt;

  static TESSERA_DEVICE void copy(Thread thread, NoseHooverState& to, const NoseHooverState& from) {
    constexpr int words = sizeof(NoseHooverState) / sizeof(RawWord);
#pragma unroll
    for (int first = 0; first < words; first += warp_size) {
      const int word = first + thread.lane();
      if (word < words) {
        reinterpret_cast<RawWord*>(&to)[word] = reinterpret_cast<const RawWord*>(&from)[word];
      }
    }
    thread.sync_warp();
  }

  TESSERA_DEVICE void operator()(Thread thread, Shared& shared) const {
    Tensor<double> virial{};
    for (int k = 0; k < accounts.count; ++k) virial += accounts.first[k].copy[thread.lane()].virial;
    Tensor<double> inside = kinetic[0].copy[thread.lane()].virial;
    Tensor<double> outside = kinetic[1].copy[thread.lane()].virial;
    Box moved = *box;
    const std::int64_t step = journal->step;
    copy(thread, shared.state, *state);
    kinetic[0].copy[thread.lane()] = {};
    kinetic[1].copy[thread.lane()] = {};
    virial = warp_sum(thread, virial);
    inside = warp_sum(thread, inside);
    outside = warp_sum(thread, outside);

    if (thread.lane() == 0) {
      if (accounts.count > 0) shared.state.virial = virial;
      NoseHooverUpdate update(shared.state, moved, step);
      if (first_half) {
        *motion = update.first_half(inside, outside);
        *box = moved;
      } else {
        motion->thermostat_scale = update.second_half(inside);
      }
      if (update.failure != HaltCause::none) raise_halt(halt, update.failure);
    }
    thread.sync_warp();
    copy(thread, *state, shared.state);
  }
};

// The CPU flips a box once it leans this much past half a length.
struct CheckTilt {
  const Box* box;
  Halt* halt;

  TESSERA_DEVICE void operator()(int /*index*/) const {
    constexpr double limit = 0.6;
    const Triangular& h = box->cell;
    if ((box->periodic.y != 0 && std::fabs(h.yz) >= limit * h.yy) ||
        (box->periodic.x != 0 && max(std::fabs(h.xz), std::fabs(h.xy)) >= limit * h.xx)) {
      raise_halt(halt, HaltCause::host_rebuild);
    }
  }
};

}  // namespace

NoseHoover::NoseHoover(System& system)
    : StepAction(system),
      state_(system.device, "fix state"),
      motion_(system.device, "fix state", 1),
      kinetic_(system.device, "fix state", 3),
      rank_sums_(system) {
  motion_.zero(system.stream, 1);
}

void NoseHoover::upload(const NoseHooverState& state) {
  settings_ = state;
  kinetic_.zero(system_.stream, 2);
  state_.upload(system_.stream, state);
}

void NoseHoover::update_rotors(Stream& stream, bool scale, double kick, double turn) {
  if (!settings_.turns) return;
  const double* factor = scale ? &motion_.data()->thermostat_scale : nullptr;
  tessera::update_rotors(stream, system_, {settings_.group, factor, kick, turn});
}

Accounts NoseHoover::total_over_ranks(Stream& stream, Accounts virial) {
  if (!system_.ranks.several()) return virial;
  Account* kinetic = kinetic_.data();
  rank_sums_.total(stream, {{kinetic, 1}, {kinetic + 1, 1}, virial}, kinetic);
  return {kinetic + 2, min(virial.count, 1)};
}

void NoseHoover::initial_integrate(Stream& stream) {
  const Plan plan = plan_for(settings_, motion_.data(), kinetic_.data());
  if (plan.barostat) {
    for_each_atom<SumKineticByGroup>(stream, system_, plan);
    add_rotational_sums(stream, system_, settings_.temperature.turning,
                        settings_.turns ? plan.group : 0, kinetic_.data());
    total_over_ranks(stream, {});
  }
  launch(stream, 1,
         AdvanceScalars{true, state_.data(), motion_.data(), kinetic_.data(), Accounts{},
                        system_.atoms.view().box, system_.journal.data(), system_.halt.data()});
  for_each_atom<FirstHalfOfAtoms>(stream, system_, plan);
  update_rotors(stream, true, plan.step.half_kick(), plan.step.dt);
}

void NoseHoover::before_rebuild(Stream& stream) {
  if (!settings_.barostat.flips) return;
  for_each(stream, 1, CheckTilt{system_.atoms.view().box, system_.halt.data()});
}

void NoseHoover::final_integrate(Stream& stream, Accounts accounts) {
  const Plan plan = plan_for(settings_, motion_.data(), kinetic_.data());
  for_each_atom<SecondHalfOfAtoms>(stream, system_, plan);
  update_rotors(stream, false, plan.step.half_kick(), 0);
  const int turning = settings_.temperature.turning;
  add_rotational_sums(stream, system_, turning, turning, kinetic_.data());
  const Accounts virial = total_over_ranks(stream, plan.barostat ? accounts : Accounts{});
  launch(stream, 1,
         AdvanceScalars{false, state_.data(), motion_.data(), kinetic_.data(), virial,
                        system_.atoms.view().box, system_.journal.data(), system_.halt.data()});
  if (!settings_.thermostat.enabled) return;
  for_each_atom<ScaleVelocities>(stream, system_, plan);
  update_rotors(stream, true, 0, 0);
}

}  // namespace tessera
