#include "plugin/fix_gpu.h"

#include "compute/temp_gpu.h"
#include "force.h"
#include "min.h"
#include "plugin/errors.h"
#include "step/host_atoms.h"
#include "step/moved_ghosts.h"
#include "step/obstacles.h"
#include "step/verlet_gpu.h"
#include "update.h"

namespace tessera {

using Purpose = PrecisionChoice::Purpose;

FixGPU::FixGPU(LAMMPS_NS::LAMMPS* lmp, int count, char** arguments) : Fix(lmp, count, arguments) {
  // LAMMPS has deleted any earlier fix GPU by now, but the integrator lasts until `clear`.
  auto* verlet = dynamic_cast<VerletGPU*>(update->integrate);
  const Options options = Options::parse(lmp, {arguments + 3, arguments + count},
                                         verlet != nullptr ? verlet->package_options : Options{});
  context_ = with_lammps_errors(lmp, [&] { return std::make_shared<Context>(lmp, options); });
  context_->report.describe(options);

  if (options.pair_only) lmp->pair_only_flag = *options.pair_only ? 1 : 0;
  if (options.newton) {
    force->newton_pair = *options.newton ? 1 : 0;
    force->newton = force->newton_pair | force->newton_bond;
  }
  // The suffix cannot pick it: LAMMPS makes its integrator before it loads plugins.
  if (update->whichflag == 0 && std::string(update->integrate_style) == "verlet") {
    std::string style = "verlet/gpu";
    char* word = style.data();
    update->create_integrate(1, &word, 0);
  }
  verlet = dynamic_cast<VerletGPU*>(update->integrate);
  if (verlet != nullptr) verlet->package_options = options;
  TempGPU::replace_thermo_temp(lmp);
}

int FixGPU::setmask() {
  using namespace LAMMPS_NS::FixConst;
  return PRE_NEIGHBOR | MIN_PRE_NEIGHBOR | PRE_FORCE_RESPA | PRE_REVERSE;
}

void FixGPU::init() {
  context_->link.atoms_rearranged();
  context_->system.sites.limit_box(BoxLimits(read_box(*lmp)));
  context_->precision.start_run();
  context_->report.start_run();
  const std::string ghost_mover = find_ghost_mover(*lmp);
  context_->ghosts_may_move = !ghost_mover.empty();
  if (context_->ghosts_may_move)
    context_->report.note("the CPU styles evaluate the strained atoms of " + ghost_mover);
}

void FixGPU::pre_force_respa(int /*vflag*/, int /*level*/, int /*loop*/) {
  context_->precision.set_purpose(Purpose::dynamics);
}

void FixGPU::pre_reverse(int /*eflag*/, int /*vflag*/) {
  context_->precision.set_purpose(Purpose::differences);
}

// Verlet/gpu announces its own runs; what comes here unannounced takes no steps with it.
void FixGPU::setup(int /*vflag*/) {
  Report& report = context_->report;
  if (report.step_announced()) {
    // Later ones, as of rerun, come inside the thermo table.
    if (update->ntimestep == update->firststep) report.note_precision();
    return;
  }
  const bool takes_no_steps = dynamic_cast<VerletGPU*>(update->integrate) != nullptr;
  if (takes_no_steps) {
    warn_that_verify_skips("single evaluations");
    report.set_step_mode("offload (single evaluations)");
  } else {
    warn_that_verify_skips(fmt::format("run_style {}", update->integrate_style));
    std::vector<std::string> obstacles = force_styles_on_host(*lmp);
    obstacles.insert(obstacles.begin(), fmt::format("run_style {}", update->integrate_style));
    report.set_step_mode(describe_step_mode(lmp, context_->options, obstacles), obstacles);
  }
  report.announce_step(takes_no_steps || update->nsteps == 0 ? Purpose::differences
                                                             : Purpose::dynamics);
}

void FixGPU::min_setup(int /*vflag*/) {
  if (!context_->report.step_announced()) warn_that_verify_skips("a minimization");
  std::string causes = "minimize";
  for (const std::string& style : force_styles_on_host(*lmp)) causes += ", " + style;
  context_->report.set_step_mode("offload (" + causes + ")");
  context_->report.announce_step(Purpose::differences);
  note_precision_of_minimization();
}

void FixGPU::warn_that_verify_skips(const std::string& what) const {
  if (context_->options.verify_every == 0 || comm->me != 0) return;
  error->warning(FLERR, "Package gpu verify skips " + what +
                            ". To check the forces, add a short run with run_style verlet");
}

// Not even a force tolerance vouches for the result: round-off can hide the way down from a saddle.
void FixGPU::note_precision_of_minimization() const {
  if (context_->options.precision != Precision::mixed) return;
  context_->report.note(
      "in mixed precision a minimization may stall, or end at another point than the CPU's. To "
      "follow the CPU, use package gpu with precision auto");
}

void FixGPU::post_run() {
  context_->report.end_run();
  // A pair style of ours gets the chance to print later, below LAMMPS's loop time.
  if (context_->styles.ranges().cutoff == 0) context_->report.summarize();
}

}  // namespace tessera
