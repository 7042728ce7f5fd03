#include "domain.h"
#include "fix_move.h"
#include "lib/integrators/prescribed_motion.h"
#include "src/core/registry.h"
#include "src/lammps/motion_fixes.h"
#include "src/styles/fix/per_atom_fix.h"

namespace tessera {

namespace {

// Fix move. The host works out how far the path has come as it queues each step.
class MoveGPU final : public PerAtomFix<LAMMPS_NS::FixMove, FollowPath, PrescribedMotion> {
 public:
  using PerAtomFix::PerAtomFix;

  std::string obstacle() const override {
    return members_of_move(*this).turns_particles ? "a rotation of particles that have orientations"
                                                  : PerAtomFix::obstacle();
  }

  // An atom is kept near its last position by whole cell vectors, which may change, or lean into an
  // axis that is not placed.
  bool sees_wrapping() const override {
    const bool leans = domain->triclinic != 0 && members_of_move(*this).placed != Vec3d{1, 1, 1};
    return leans || domain->box_change_size + domain->box_change_shape != 0 ||
           PerAtomFix::sees_wrapping();
  }

  StepAction& send_state() override {
    action().kick_along(operation().free_axes(), time_step());
    return PerAtomFix::send_state();
  }

  void begin_step(LAMMPS_NS::bigint step) override {
    PerAtomFix::begin_step(step);
    action().set_operation(step, operation());
  }

 private:
  std::vector<Argument> arguments() override {
    const MoveMembers path = members_of_move(*this);
    std::vector<Argument> all(of_variables_.size());
    for (std::size_t k = 0; k < all.size(); ++k) all[k] = {path.variables[k], &of_variables_[k]};
    return all;
  }

  FollowPath operation() override {
    const MoveMembers path = members_of_move(*this);
    const double time = static_cast<double>(update->ntimestep - path.first_step) * update->dt;
    const double cosine = std::cos(path.frequency * time);
    const double sine = std::sin(path.frequency * time);
    const double turning_rate = path.axis != Vec3d{} ? path.frequency : 0;
    return {path.placed,
            path.driven,
            path.velocity * time + path.amplitude * sine + vector_at(of_variables_.data()),
            path.velocity + path.amplitude * path.frequency * cosine + vector_at(&of_variables_[3]),
            {path.centre, path.axis, turning_rate, cosine, sine},
            time_step()};
  }

  // The fix's per-atom output is where each atom started.
  CarriedValues::Reader carried() const override {
    return [this](int host, double* values) { std::copy_n(array_atom[host], 3, values); };
  }

  std::array<double, 6> of_variables_{};  // the displacement and the velocity
};

}  // namespace

void add_move(Registry& registry) { registry.fix<MoveGPU>("move/gpu"); }

}  // namespace tessera
