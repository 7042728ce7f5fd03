#include "plugin/fix_gpu.h"

#include <cmath>

#include "compute/temp_gpu.h"
#include "force.h"
#include "min.h"
#include "plugin/errors.h"
#include "step/obstacles.h"
#include "step/verlet_gpu.h"
#include "update.h"

namespace tessera {

namespace {

// Names a protected member; it is never instantiated.
struct MinMembers : LAMMPS_NS::Min {
  using Min::ecurrent;
};

}  // namespace

FixGPU::FixGPU(LAMMPS_NS::LAMMPS* lmp, int count, char** arguments) : Fix(lmp, count, arguments) {
  const Options options = Options::parse(lmp, {arguments + 3, arguments + count});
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
  TempGPU::replace_thermo_temp(lmp);
}

int FixGPU::setmask() {
  return LAMMPS_NS::FixConst::PRE_NEIGHBOR | LAMMPS_NS::FixConst::MIN_PRE_NEIGHBOR;
}

void FixGPU::init() {
  context_->link.atoms_rearranged();
  context_->report.start_run();
}

// Verlet/gpu announces its own runs; what comes here unannounced takes no steps with it.
void FixGPU::setup(int /*vflag*/) {
  Report& report = context_->report;
  if (report.step_announced()) return;
  if (dynamic_cast<VerletGPU*>(update->integrate) != nullptr) {
    warn_that_verify_skips("single evaluations");
    report.set_step_mode("offload (single evaluations)");
  } else {
    warn_that_verify_skips(fmt::format("run_style {}", update->integrate_style));
    std::vector<std::string> obstacles = force_styles_on_host(*lmp);
    obstacles.insert(obstacles.begin(), fmt::format("run_style {}", update->integrate_style));
    report.set_step_mode(describe_step_mode(lmp, context_->options, obstacles), obstacles);
  }
  report.announce_step();
}

void FixGPU::min_setup(int /*vflag*/) {
  if (!context_->report.step_announced()) warn_that_verify_skips("a minimization");
  std::string causes = "minimize";
  for (const std::string& style : force_styles_on_host(*lmp)) causes += ", " + style;
  context_->report.set_step_mode("offload (" + causes + ")");
  context_->report.announce_step();
}

void FixGPU::warn_that_verify_skips(const std::string& what) const {
  if (context_->options.verify_every == 0 || comm->me != 0) return;
  error->warning(FLERR, "Package gpu verify skips " + what +
                            ". To check the forces, add a short run with run_style verlet");
}

// Only a force tolerance vouches for the result. Every other criterion rests on differences of
// energies, or stops on a path that round-off has bent.
void FixGPU::judge_precision_of_minimization() const {
  using LAMMPS_NS::Min;
  if (update->whichflag != 2 || context_->options.precision != Precision::mixed || comm->me != 0)
    return;
  const Min& minimizer = *update->minimize;
  const int reason = minimizer.stop_condition;
  if (reason == Min::FTOL || reason == Min::ZEROFORCE) return;

  constexpr double energy_round_off = 1e-6;
  const bool gave_up = reason != Min::ETOL && reason != Min::MAXITER && reason != Min::MAXEVAL &&
                       reason != Min::TIMEOUT;
  const double energy = minimizer.*&MinMembers::ecurrent;
  const bool in_round_off = minimizer.niter > 0 && std::fabs(energy - minimizer.eprevious) <=
                                                       energy_round_off * std::fabs(energy);
  if (gave_up || in_round_off) {
    error->warning(
        FLERR,
        "The minimization stalled before a force tolerance was met, which mixed precision "
        "may have caused. To go further, use package gpu with precision double");
  } else {
    LAMMPS_NS::utils::logmesg(
        lmp,
        "Tessera: this minimization stopped short of a minimum, where mixed precision can change "
        "the energy by over 1e-5. To follow the CPU, use package gpu with precision double\n");
  }
}

void FixGPU::post_run() {
  judge_precision_of_minimization();
  context_->report.end_run();
  // A pair style of ours gets the chance to print later, below LAMMPS's loop time.
  if (context_->styles.ranges().cutoff == 0) context_->report.summarize();
}

}  // namespace tessera
