// One thread moves one atom, and may refresh its slot.
#include "lib/integrators/fused_kick.h"

#include "lib/atoms/moving_atoms.h"
#include "lib/atoms/pair_atom_writer.h"
#include "lib/baths/bath.h"

namespace tessera {
namespace {

template <class Real>
struct KickTwiceAndDrift {
  static constexpr int block_size = atom_block_size;
  MovingAtoms<Real> atoms;
  int group;
  TimeStep step;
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

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = thread.global_index();
    const bool active = atom < atoms.count;
    Vec3d reference{};
    if (active && refreshes) reference = load(target.slots.reference + atom);
    const Vec3d position = active ? move(atom) : Vec3d{};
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
    if (integrator != nullptr && !integrator->rotates() && fused.integrator == nullptr) {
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
  with_real(system.precision, [&](auto zero) {
    using Real = decltype(zero);
    const auto target =
        system.pair_atoms.target<Real>(system.atoms, system.slots, refresh.value_or(SkinTest::off));
    launch_threads(stream, system.atoms.count(),
                   KickTwiceAndDrift<Real>{{target.atoms, target.force},
                                           integrator->group(),
                                           integrator->time_step(),
                                           bath != nullptr ? bath->view() : Bath{},
                                           target,
                                           refresh.has_value()});
  });
}

}  // namespace tessera
