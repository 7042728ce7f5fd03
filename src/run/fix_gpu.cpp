#include "src/run/fix_gpu.h"

#include "atom.h"
#include "force.h"
#include "pair.h"
#include "src/core/atoms/host_atoms.h"
#include "src/core/atoms/host_lists.h"
#include "src/core/errors.h"
#include "src/core/fix_hooks.h"
#include "src/core/moved_ghosts.h"
#include "src/lammps/exchange_fixes.h"
#include "src/lammps/minimizers.h"
#include "src/output/text_dumps.h"
#include "src/run/host_styles.h"
#include "src/run/obstacles.h"
#include "src/run/verlet_gpu.h"
#include "src/styles/compute/temp_gpu.h"
#include "update.h"

namespace tessera {

using Purpose = PrecisionChoice::Purpose;

FixGPU::FixGPU(LAMMPS_NS::LAMMPS* lmp, int count, char** arguments)
    : PackageFix(lmp, count, arguments) {
  // LAMMPS has deleted any earlier fix GPU by now, but the integrator lasts until `clear`.
  auto* verlet = dynamic_cast<VerletGPU*>(update->integrate);
  const Options options = Options::parse(lmp, {arguments + 3, arguments + count},
                                         verlet != nullptr ? verlet->package_options : Options{});
  context = with_lammps_errors(lmp, [&] { return std::make_shared<Context>(lmp, options); });
  context->report.describe(options);

  if (options.pair_only) lmp->pair_only_flag = *options.pair_only ? 1 : 0;
  if (options.newton) {
    force->newton_pair = *options.newton ? 1 : 0;
    force->newton = force->newton_pair | force->newton_bond;
  }
  // The suffix cannot pick these: LAMMPS makes them before it loads plugins.
  if (update->whichflag == 0 && std::string(update->integrate_style) == "verlet") {
    std::string style = "verlet/gpu";
    char* word = style.data();
    update->create_integrate(1, &word, 0);
  }
  if (update->whichflag == 0 && std::string(update->minimize_style) == "cg")
    replace_minimizer(*lmp, "cg/gpu");
  verlet = dynamic_cast<VerletGPU*>(update->integrate);
  if (verlet != nullptr) verlet->package_options = options;
  TempGPU::replace_thermo_temp(lmp);
  use_threaded_text_dumps(*lmp);
  create_attribute = 1;
}

int FixGPU::setmask() {
  using namespace LAMMPS_NS::FixConst;
  return PRE_NEIGHBOR | MIN_PRE_NEIGHBOR | PRE_FORCE_RESPA | PRE_REVERSE;
}

void FixGPU::init() {
  context->atoms.start_over();
  expire_stencils(*neighbor);
  context->system.slots.limit_box(BoxLimits(read_box(*lmp)));
  context->precision.start_run();
  context->report.start_run();
  const std::string ghost_mover = find_ghost_mover(*lmp);
  context->ghosts_may_move = !ghost_mover.empty();
  if (context->ghosts_may_move)
    context->report.note("the CPU styles evaluate the strained atoms of " + ghost_mover);
}

// Without full_energy, fix gcmc weighs an insertion with its charge, but leaves the atom neutral.
void FixGPU::set_arrays(int index) {
  // The caller is in the middle of LAMMPS's list of fixes, which all_fixes() would make anew.
  for (int place = 0; place < modify->nfix; ++place) {
    LAMMPS_NS::Fix* fix = modify->fix[place];
    int dimensions = 0;
    if (std::strcmp(fix->style, "gcmc") != 0 ||
        *static_cast<int*>(fix->extract("mc_active", dimensions)) == 0)
      continue;
    const InsertionMembers gcmc = insertion_members(*fix);
    if (!gcmc.inserts_molecules && gcmc.charge != 0) atom->q[index] = gcmc.charge;
  }
}

void FixGPU::pre_force_respa(int /*vflag*/, int /*level*/, int /*loop*/) {
  context->precision.set_purpose(Purpose::dynamics);
}

void FixGPU::pre_reverse(int /*eflag*/, int /*vflag*/) {
  context->precision.set_purpose(Purpose::differences);
}

// Verlet/gpu announces its own runs; what comes here unannounced takes no steps with it.
void FixGPU::setup(int /*vflag*/) {
  Report& report = context->report;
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
    report.set_step_mode(describe_step_mode(lmp, context->options, obstacles), obstacles);
  }
  report.announce_step(takes_no_steps || update->nsteps == 0 ? Purpose::differences
                                                             : Purpose::dynamics);
}

void FixGPU::min_setup(int /*vflag*/) {
  if (!context->report.step_announced()) warn_that_verify_skips("a minimization");
  // Not even `step resident` makes an obstacle an error here.
  const std::vector<std::string> obstacles = obstacles_to_minimization(lmp, context->options);
  context->report.set_step_mode(describe_step_mode(lmp, Options{}, obstacles), obstacles);
  if (obstacles.empty()) context->report.set_host_code(HostCode::commands(*lmp));
  context->report.announce_step(Purpose::differences);
  if (context->options.precision != Precision::mixed) return;
  // Not even a force tolerance makes it safe: round-off can hide the way down from a saddle.
  context->report.note(
      "in mixed precision a minimization may stall, or end at another point than the CPU's. To "
      "follow the CPU, use package gpu with precision auto");
}

void FixGPU::warn_that_verify_skips(const std::string& what) const {
  if (context->options.verify_every == 0 || comm->me != 0) return;
  error->warning(FLERR, "Package gpu verify skips " + what +
                            ". To check the forces, add a short run with run_style verlet");
}

void FixGPU::post_run() {
  // The fixes that have sat out a minimization have not followed the atoms on the device.
  if (minimizes(*lmp)) context->atoms.start_over();
  context->report.end_run();
  // A pair style of ours gets the chance to print later, below LAMMPS's loop time.
  if (context->styles.longest_cutoff() == 0 && dynamic_cast<ForceStyle*>(force->pair) == nullptr)
    context->report.summarize();
}

}  // namespace tessera
