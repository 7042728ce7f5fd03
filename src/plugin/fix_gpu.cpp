#include "plugin/fix_gpu.h"

#include "force.h"
#include "plugin/errors.h"
#include "step/verlet_gpu.h"
#include "update.h"

namespace tessera {

FixGPU::FixGPU(LAMMPS_NS::LAMMPS* lmp, int count, char** arguments) : Fix(lmp, count, arguments) {
  const Options options = Options::parse(lmp, {arguments + 3, arguments + count});
  if (comm->nprocs > 1) {
    error->all(FLERR, LAMMPS_NS::Error::NOLASTLINE,
               "Tessera runs on one MPI rank only. Start LAMMPS with one rank, or without -sf gpu");
  }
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
}

int FixGPU::setmask() {
  return LAMMPS_NS::FixConst::PRE_NEIGHBOR | LAMMPS_NS::FixConst::MIN_PRE_NEIGHBOR;
}

void FixGPU::init() {
  context_->offload.atoms_rearranged();
  context_->report.start_run();
}

void FixGPU::setup(int /*vflag*/) {
  const auto* verlet = dynamic_cast<VerletGPU*>(update->integrate);
  context_->report.announce_step(verlet != nullptr
                                     ? verlet->step_mode()
                                     : fmt::format("offload (run_style {})", update->integrate_style));
}

void FixGPU::min_setup(int /*vflag*/) { context_->report.announce_step("offload (minimize)"); }

void FixGPU::post_run() {
  context_->report.end_run();
  // A pair style of ours gets the chance to print later, below LAMMPS's loop time.
  if (!context_->offload.has_pair_style()) context_->report.summarize();
}

}  // namespace tessera
