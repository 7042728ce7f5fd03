#include "src/run/verlet_gpu.h"

#include <algorithm>
#include <cstring>

#include "atom.h"
#include "comm.h"
#include "force.h"
#include "input.h"
#include "modify.h"
#include "neighbor.h"
#include "output.h"
#include "pair_hybrid_scaled.h"
#include "src/core/atom_sort.h"
#include "src/core/atoms/host_atoms.h"
#include "src/core/atoms/host_lists.h"
#include "src/core/force_styles.h"
#include "src/core/temperature_reader.h"
#include "src/lammps/lists.h"
#include "src/lammps/style_names.h"
#include "src/run/device_hybrid.h"
#include "src/run/host_steps.h"
#include "src/run/obstacles.h"
#include "src/run/verification.h"
#include "timer.h"
#include "update.h"

namespace tessera {

using LAMMPS_NS::Timer;
using Purpose = PrecisionChoice::Purpose;

namespace {

// Whether a hybrid's sub-styles can share one upload. Scale factors, which may be per-atom, and
// centroid virials are left to LAMMPS.
template <class Style>
bool launches_in_parts(const Style& style, int vflag) {
  return (vflag & LAMMPS_NS::VIRIAL_CENTROID) == 0 &&
         typeid(style) != typeid(LAMMPS_NS::PairHybridScaled) && is_device_hybrid(style);
}

// Whether the present command is a run with `pre no` and `post no`.
bool is_one_of_many(const LAMMPS_NS::Input& input) {
  const auto says_no_to = [&](const char* keyword) {
    const auto precedes_no = [&](const char* word, const char* next) {
      return among(word, keyword) && among(next, "no off false 0");
    };
    char** end = input.arg + input.narg;
    return std::adjacent_find(input.arg, end, precedes_no) != end;
  };
  return says_no_to("pre") && says_no_to("post");
}

}  // namespace

void VerletGPU::init() {
  Verlet::init();
  const std::shared_ptr<Context> context = Context::of(lmp);
  if (context != context_) resident_.emplace(lmp, *context);
  context_ = context;
  context_->regions.clear();
}

bool VerletGPU::choose_resident() {
  if (context_->options.verify_every > 0) require_verifiable_styles(lmp, context_->styles);
  place_fixes(*lmp);
  const std::vector<std::string> obstacles = obstacles_to_residence(lmp, context_->options);
  context_->report.set_step_mode(describe_step_mode(lmp, context_->options, obstacles), obstacles);
  if (obstacles.empty()) context_->report.set_host_code(HostCode::commands(*lmp));
  return obstacles.empty();
}

// Fix hmc accepts or rejects its move by the energies of the steps themselves.
Purpose VerletGPU::purpose_of_step() const {
  for (const LAMMPS_NS::Fix* fix : all_fixes(modify)) {
    const bool weighs = update->setupflag != 0 || update->ntimestep % max(fix->nevery, 1) == 0;
    if (weighs && std::strcmp(fix->style, "hmc") == 0) return Purpose::differences;
  }
  return Purpose::dynamics;
}

void VerletGPU::setup(int output_flag) {
  choose_resident();
  const bool takes_steps = update->nsteps > 0;
  context_->report.announce_step(takes_steps ? Purpose::dynamics : Purpose::differences);
  update->setupflag = 1;
  // Fix GPU ends this purpose once the forces are there, before other fixes and the output run.
  const PrecisionChoice::Scope scope(context_->precision,
                                     takes_steps ? purpose_of_step() : Purpose::differences);
  SetupSort::around(*lmp, [&] { Verlet::setup(output_flag); });
}

void VerletGPU::run(int steps) {
  context_->report.set_brief(is_one_of_many(*input));
  forces_involve_host_ = forces_involve_host(*lmp);
  if (choose_resident()) return run_resident(steps);
  context_->atoms.open(Access::with_ghosts());
  for (int done = 0; goes_on(done, steps); ++done) {
    ev_set(++update->ntimestep);
    offload_step();
  }
  integration_.close();
}

bool VerletGPU::goes_on(int done, int steps) {
  if (done == steps) return false;
  if (!timer->check_timeout(done)) return true;
  update->nsteps = done;
  return false;
}

void VerletGPU::run_resident(int steps) {
  ResidentRun& run = *resident_;
  const HostSteps host_steps(*lmp);
  const auto is_offloaded = [&](LAMMPS_NS::bigint step) {
    return !host_steps.due_on(step).empty() || context_->options.verifies(step);
  };
  HostCosts& costs = context_->report.host_costs();
  const std::vector<LAMMPS_NS::Fix*> differences = modify->get_fix_by_style("^numdiff");
  const SteadyGroupFunctions steady_values(lmp);
  run.begin();
  for (int done = 0; goes_on(done, steps); ++done) {
    const LAMMPS_NS::bigint step = update->ntimestep + 1;
    const bool on_host = is_offloaded(step);
    if (on_host) {
      run.end();
      costs.start_pause();
      const auto charge = [&](const std::string& command) {
        costs.involve(costs.enter(command, "have it act less often"), Access::everything(), step);
      };
      for (const LAMMPS_NS::Fix* fix : host_steps.due_on(step)) charge(command_of(*fix));
      if (context_->options.verifies(step)) charge("package gpu verify");
      context_->atoms.open(Access::with_ghosts());
      measure_drifts(*lmp);
    }
    // These read the energy, but never ask for it. On the CPU they get away with that beside any
    // fix that has a variable, since such a fix has every step tallied.
    for (const LAMMPS_NS::Fix* fix : differences) {
      if (step % fix->nevery == 0) modify->addstep_compute_all(step);
    }
    ev_set(++update->ntimestep);
    if (on_host) {
      offload_step();
      integration_.close();
    } else {
      const bool last = done + 1 == steps || is_offloaded(step + 1);
      run.step(eflag, vflag, last ? ResidentRun::Then::end : ResidentRun::Then::more_steps);
    }
  }
  run.end();
  run.charge_end();
}

// Making LAMMPS's ghosts takes as long as a hundred steps, and a driver may ask for ten at a time.
void VerletGPU::cleanup() {
  if (!is_one_of_many(*input) || resident_->may_need_ghosts()) {
    context_->atoms.open(Access::with_ghosts());
    return Verlet::cleanup();
  }
  // The rest of Verlet's is a warning about long bonds, for which it needs the ghosts.
  context_->atoms.drop_stale_ghosts();
  modify->post_run();
  update->update_time();
}

// LAMMPS's hooks, in the order that its fixes expect.
void VerletGPU::offload_step() {
  timer->stamp();
  integration_.begin_step(vflag);
  modify->post_integrate();
  timer->stamp(Timer::MODIFY);

  const bool verifies = context_->options.verifies(update->ntimestep);
  const bool rebuilds = neighbor->decide() != 0 || verifies;
  const bool ghosts_can_wait = !rebuilds && forces_ignore_ghosts();
  if (rebuilds) {
    reneighbor_on_host(lmp, context_->threads);
  } else if (!ghosts_can_wait) {
    comm->forward_comm();
    timer->stamp(Timer::COMM);
  }
  if (verifies) {
    const PrecisionChoice::Scope scope(context_->precision, Purpose::dynamics);
    verify_styles(lmp, context_->styles, [&] { force_clear(); });
  }

  // Where nothing adds to them first, the device's forces replace the old ones.
  host_forces_ = HostForces::outdated;
  if (!ghosts_can_wait || clears_more_than_forces()) clear_forces();
  modify->pre_force(vflag);
  timer->stamp(Timer::MODIFY);
  context_->offload.guarded([&] { compute_offloaded_forces(ghosts_can_wait); });
  modify->pre_reverse(eflag, vflag);
  if (force->newton != 0 && forces_involve_host_) comm->reverse_comm();
  timer->stamp(Timer::COMM);

  modify->post_force(vflag);
  integration_.end_step();
  modify->end_of_step();
  timer->stamp(Timer::MODIFY);
  if (update->ntimestep == output->next) {
    output->write(update->ntimestep);
    timer->stamp(Timer::OUTPUT);
  }
}

// If so, LAMMPS's ghosts can be updated while the device works. Scale factors may read anything.
bool VerletGPU::forces_ignore_ghosts() const {
  return !forces_involve_host_ && !context_->options.host_lists &&
         dynamic_cast<LAMMPS_NS::PairHybridScaled*>(force->pair) == nullptr;
}

bool VerletGPU::clears_more_than_forces() const {
  return external_force_clear + torqueflag + extraflag + neighbor->includegroup != 0;
}

// Once a step, however often it is called.
void VerletGPU::clear_forces() {
  if (std::exchange(host_forces_, HostForces::partial_sums) != HostForces::outdated) return;
  if (clears_more_than_forces()) return force_clear();
  Vec3d* forces = as_vectors(atom->f);
  context_->threads.for_each_piece(
      atom->nlocal + (force->newton != 0 ? atom->nghost : 0),
      [=](int begin, int end) { std::fill(forces + begin, forces + end, Vec3d{}); });
}

// The device's styles are launched first and collected last, so that the host's run beside them. A
// hybrid that LAMMPS drives counts as the host's: it reads each sub-style's results at once.
void VerletGPU::compute_offloaded_forces(bool updates_ghosts) {
  const PrecisionChoice::Scope scope(context_->precision, purpose_of_step());
  OffloadForces& offload = context_->offload;
  enum class Pass { device, host };
  const auto compute = [&](auto* style, Pass pass, Timer::ttype timed_as) {
    if (style == nullptr) return;
    const bool in_parts = launches_in_parts(*style, vflag);
    if ((in_parts || on_device(style) != nullptr) != (pass == Pass::device)) return;
    if (in_parts) {
      clear_tallies(*style, eflag, without_fdotr(vflag));
      offload.defer([&] {
        for_each_device_sub_style(*style,
                                  [&](const auto& sub) { sub.style->compute(eflag, vflag); });
      });
    } else if (pass == Pass::device) {
      offload.defer([&] { style->compute(eflag, vflag); });
    } else {
      clear_forces();
      style->compute(eflag, vflag);
    }
    timer->stamp(timed_as);
  };

  // The pair style goes before all else: dihedrals tally into it, and it may sum f . r.
  for (const Pass pass : {Pass::device, Pass::host}) {
    if (pair_compute_flag != 0) compute(force->pair, pass, Timer::PAIR);
  }
  for (const Pass pass : {Pass::device, Pass::host}) {
    if (pass == Pass::host) offload.start_download();
    if (kspace_compute_flag != 0) compute(force->kspace, pass, Timer::KSPACE);
    if (atom->molecular == LAMMPS_NS::Atom::ATOMIC) continue;
    compute(force->bond, pass, Timer::BOND);
    compute(force->angle, pass, Timer::BOND);
    compute(force->dihedral, pass, Timer::BOND);
    compute(force->improper, pass, Timer::BOND);
  }
  if (updates_ghosts) {
    comm->forward_comm();
    timer->stamp(Timer::COMM);
  }
  if (!offload.has_deferred()) clear_forces();
  offload.collect(host_forces_);
  for_each_device_hybrid(*lmp, [&](auto& hybrid) {
    if (launches_in_parts(hybrid, vflag)) sum_hybrid_tallies(hybrid, eflag, vflag, atom->nlocal);
  });
  timer->stamp(Timer::PAIR);
}

}  // namespace tessera
