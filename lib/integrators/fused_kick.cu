// One thread moves one atom, and may refresh its slot.
#include "lib/integrators/fused_kick.h"

#include "lib/atoms/moving_atoms.h"
#include "lib/atoms/pair_atom_writer.h"
#include "lib/baths/bath.h"
#include "lib/integrators/spins.h"

namespace tessera {
namespace {

template <class Real, bool of_spheres>
struct KickTwiceAndDrift {
  static constexpr int block_size = atom_block_size;
  MovingAtoms<Real> atoms;
  int group;
  TimeStep step;
  Spins spins;
  Bath bath;  // its group is 0 if there is none
  PairAtoms::Target<Real> target;
  bool refreshes;

  TESSERA_DEVICE Vec3d move(int atom) const {
    const int groups = load(atoms.groups + atom);
    const Vec3d position = atoms.position[atom];
    Vec3d velocity = atoms.velocity[atom];
    Vec3d force = atoms.force_on(atom);
    const double per_force = step.half_kick() / load(atoms.mass + atom);
    if ((groups & group) == 0) return position;
    if ((groups & bath.settings.group) != 0) {
      const std::int64_t last = load(&bath.step_log->step) - 1;
      force += BathPush(bath, atoms, atom, last, bath_temperature(bath, last)).force(velocity);
      // Rounded as if stored, so that the trajectory does not depend on which steps report.
      force = force.as<Real>().template as<double>();
    }
    velocity += force * per_force;
    velocity += force * per_force;
    atoms.velocity[atom] = velocity;
    return atoms.position[atom] = position + velocity * step.dt;
  }

  // The loads of the rotation come before the stores of move(), so that all overlap.
  TESSERA_DEVICE Vec3d move_and_spin(int atom) const {
    const Vec3d spin = spins.spheres.angular_velocity[atom];
    const Vec3d kick = spins.kick(atoms, atom, step.half_kick());
    const Vec3d position = move(atom);
    if (atoms.in_group(atom, group)) spins.spheres.angular_velocity[atom] = spin + kick + kick;
    if (refreshes) atoms.rotors.torque[load(atoms.host_index + atom)] = {};
    return position;
  }

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = thread.global_index();
    const bool active = atom < atoms.count;
    Vec3d reference{};
    if (active && refreshes) reference = load(target.slots.reference + atom);
    Vec3d position{};
    if (active) position = of_spheres ? move_and_spin(atom) : move(atom);
    if (!refreshes) return;
    const PairAtomWriter<Real> writer(target);
    const float moved =
        writer.note_motion(thread, active ? writer.store_owned(atom, position, reference) : 0);
    // An interrupt here would leave some atoms unmoved.
    if (thread.lane() == 0 && !writer.lists_hold(atom, moved)) target.slots.state->found_stale = 1;
  }
};

}  // namespace

std::optional<FusedKick> FusedKick::among(const std::vector<StepAction*>& actions) {
  FusedKick fused{};
  for (StepAction* action : actions) {
    auto* integrator = dynamic_cast<VelocityVerlet*>(action);
    if (integrator != nullptr && !integrator->has_rotors() && fused.integrator == nullptr) {
      fused.integrator = integrator;
    } else if (action->acts_only_after_forces()) {
      // Only the last action that changes forces can be deferred to the next step.
      auto* bath = dynamic_cast<Langevin*>(action);
      fused.bath = bath != nullptr && bath->is_plain() ? bath : nullptr;
    } else {
      return std::nullopt;
    }
  }
  return fused.integrator != nullptr ? std::optional(fused) : std::nullopt;
}

void FusedKick::enqueue(Stream& stream, const System& system,
                        std::optional<SkinTest> refresh) const {
  const Rotation& rotation = integrator->rotation();
  const int group = integrator->group();
  const TimeStep step = integrator->time_step();
  const auto kick = [&](auto zero, auto of_spheres) {
    using Real = decltype(zero);
    auto target =
        system.pair_atoms.target<Real>(system.atoms, system.slots, refresh.value_or(SkinTest::off));
    const MovingAtoms<Real> atoms{target.atoms, target.force};
    // Torques are in host order, so the writer would clear one that another thread has yet to read.
    if (of_spheres) target.atoms.rotors.torque = nullptr;
    launch_threads(stream, system.atoms.count(),
                   KickTwiceAndDrift<Real, decltype(of_spheres)::value>{
                       atoms, group, step, Spins::of(system, rotation),
                       bath != nullptr ? bath->view() : Bath{}, target, refresh.has_value()});
  };
  with_real(system.precision, [&](auto zero) {
    rotation.particles == Particles::spheres ? kick(zero, std::true_type{})
                                             : kick(zero, std::false_type{});
  });
  turn_dipoles(stream, system, group, rotation.dipoles, step.dt);
}

}  // namespace tessera
