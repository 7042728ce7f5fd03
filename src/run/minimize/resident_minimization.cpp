#include "src/run/minimize/resident_minimization.h"

#include "atom.h"
#include "fix_minimize.h"
#include "output.h"
#include "src/core/access_survey.h"
#include "src/lammps/minimizers.h"
#include "timer.h"
#include "update.h"

namespace tessera {

ResidentMinimization::ResidentMinimization(LAMMPS_NS::LAMMPS* lmp, Context& context,
                                           Descent::Method method)
    : ResidentRun(lmp, context), descent_(context.system, method) {
  purpose_ = PrecisionChoice::Purpose::differences;
  last_action_ = &descent_;
}

void ResidentMinimization::run(LAMMPS_NS::FixMinimize& storage,
                               const std::function<void()>& iterate) {
  storage_ = &storage;
  Inputs inputs;
  inputs.computes = {lmp_->modify->get_compute_by_id("thermo_pe")};
  dilated_group_ = 0;
  for (const LAMMPS_NS::Fix* fix : all_fixes(lmp_->modify)) {
    const std::optional<BoxRelaxMembers> relax = members_of_box_relax(*fix);
    if (!relax) continue;
    dilated_group_ = relax->dilated_group;
    inputs.computes.insert(inputs.computes.end(), {relax->temperature, relax->pressure});
  }
  of_energy_ = access_of(*lmp_, inputs);

  begin();
  guarded([&] {
    start(lmp_->update->ntimestep);
    descent_.start();
    iterate();
    if (atoms_.device_leads()) await_step(Access::of_owned_atoms());
    settle();
    descent_.finish();
    atoms_.open(Access::with_ghosts());
  });
  charge_end();
}

void ResidentMinimization::evaluate(int eflag, int vflag) {
  const LAMMPS_NS::bigint now = lmp_->update->ntimestep;
  stepper_.set_next_step(now);
  host_lists_step_ = now - 1;
  const Then then = now == lmp_->update->laststep ? Then::end : Then::more_steps;
  of_output_ = queue_step(eflag, vflag, then, of_energy_);
  Access access = of_energy_;
  for (const DeviceFix* fix : fixes_) access |= fix->access_on(now);
  if (!access.reads.empty())
    costs_.involve(costs_.enter("the minimizer's energy", cure_for_reader(access)), access, now);
  const AtomOwner::Handle atoms = await_step(access);
  context_.sampling.start_step(request_);
  for (DeviceFix* fix : fixes_) fix->end_step(now);
}

void ResidentMinimization::write_output() {
  const LAMMPS_NS::bigint now = lmp_->update->ntimestep;
  if (now != lmp_->output->next) return;
  costs_.end_pause();
  const LAMMPS_NS::bigint counted = lmp_->atom->natoms;
  {
    const AtomOwner::Handle atoms = await_step(of_output_);
    const GroupFunctions::Scope group_values(group_functions_, of_output_);
    readers_.charge_output(now);
    lmp_->timer->stamp();
    lmp_->output->write(now);
    lmp_->timer->stamp(LAMMPS_NS::Timer::OUTPUT);
  }
  settings_outdated_ |= lmp_->atom->natoms != counted;
  // A compute has had forces of its own evaluated. The next move needs ours back.
  if (atoms_.device_is_lost()) start(now);
  costs_.end_pause();
}

void ResidentMinimization::rebuild_on_host(std::int64_t step) {
  if (descent_.method() != Descent::Method::line_search) return ResidentRun::rebuild_on_host(step);
  // In the order of LAMMPS's own x0, g and h.
  constexpr std::array vectors{field::line_start, field::line_force, field::line_direction};
  for (int k = 0; k < 3; ++k) atoms_.fetch_into(vectors.at(k), storage_->request_vector(k));
  ResidentRun::rebuild_on_host(step);
  for (int k = 0; k < 3; ++k) atoms_.send_from(vectors.at(k), storage_->request_vector(k));
}

}  // namespace tessera
