#pragma once

#include <algorithm>

#include "atom.h"
#include "comm.h"
#include "fix_langevin.h"
#include "lib/baths/langevin.h"
#include "memory.h"
#include "src/core/atoms/host_atoms.h"
#include "src/core/formula/fix_variables.h"
#include "src/core/temperature_reader.h"
#include "src/lammps/version.h"
#include "src/styles/fix/first_obstacle.h"
#include "src/styles/fix/fix_on_device.h"
#include "src/styles/fix/target_temperature.h"

namespace tessera {

// Fix langevin. With `tally yes` it keeps the CPU class's energy and per-atom forces up to date.
class LangevinGPU final : public FixOnDevice<LAMMPS_NS::FixLangevin, Langevin> {
 public:
  using FixOnDevice::FixOnDevice;

  std::string obstacle() const override {
    // The two would share their noise.
    if (oflag != 0 && ascale != 0) return "both omega and angmom";
    if (uses_gjf(*this)) return "gjf";
    if (ascale != 0 && has_superellipsoids(*atom)) return "superellipsoids";
    return first_obstacle(
        {FixVariables::obstacle(*lmp, {tstr}, FixVariables::Styles::equal_or_atom),
         biased() ? temperature_obstacle(*temperature) : ""});
  }

  bool sees_wrapping() const override { return FixVariables::see_wrapping(*lmp, {tstr}); }

  void begin_run() override {
    variable_ = FixVariables(lmp, {tstr}, "Fix langevin variable returned negative temperature");
    variable_.load_into(action().formulas(), groupbit);
  }

  void begin_step(LAMMPS_NS::bigint step) override {
    if (tstr == nullptr) {
      t_target = ramp().between(t_start, t_stop, step);
    } else if (variable_.follow_from_clock()) {
      variable_.evaluate();
      plan_target();
    }
  }

  Access access_at(Hook hook, LAMMPS_NS::bigint /*step*/) const override {
    return hook == Hook::post_force ? variable_.access() : Access{};
  }
  void run_at(Hook /*hook*/) override {
    variable_.evaluate_at_hook();
    plan_target();
  }

  StepAction& send_state() override {
    // Steps that come again, after reset_timestep, must not repeat their noise.
    if (update->ntimestep <= last_step_) ++stream_;
    energy_before_ = energy;
    const double noise_sq =
        24 * force->boltz / (t_period * update->dt * force->mvv2e * square(force->ftm2v));
    action().configure(
        {groupbit, ramp(), t_start, t_stop, tstr != nullptr && action().formulas().empty(),
         1 / (t_period * force->ftm2v), noise_sq, static_cast<std::uint32_t>(seed), stream_,
         zeroflag != 0, tallyflag != 0, ascale, oflag != 0},
        {ratio + 1, ratio + 1 + atom->ntypes},
        biased() ? read_temperature(*lmp, *temperature) : Temperature{}, energy_onestep);
    return action();
  }

  void fetch_state() override {
    last_step_ = update->ntimestep;
    if (tallyflag == 0) return;
    forces_left_behind_ = comm->nprocs > 1;
    pass_end_of_step();
  }

  // Earlier fixes must see the tally without this step, and may still change the velocities.
  void end_step(LAMMPS_NS::bigint /*step*/) override {
    if (tallyflag == 0) return;
    energy -= energy_onestep * update->dt;
    energy_onestep = action().reported_work().step_before.total().energy;
  }
  bool yield_end_of_step(LAMMPS_NS::bigint /*step*/, EarlierFixes earlier) override {
    return earlier == EarlierFixes::write;
  }
  void pass_end_of_step() override {
    energy = energy_before_ + action().reported_work().all_steps.total().energy * update->dt;
    energy_onestep = action().reported_work().last_step.total().energy;
  }

  void fetch_atom_state() override {
    if (tallyflag == 0 || atom->nlocal == 0) return;
    if (atom->nmax > maxatom1) {
      maxatom1 = atom->nmax;
      memory->grow(flangevin, maxatom1, 3, "langevin:flangevin");
    }
    const std::vector<Vec3d> forces = action().download_forces();
    std::copy(forces.begin(), forces.end(), as_vectors(flangevin));
  }

  void setup(int vflag) override {
    forces_left_behind_ = false;
    FixOnDevice::setup(vflag);
  }

  // A run starts its tally from the bath's last power, which the CPU class would sum anew from
  // forces that did not follow their atoms to other ranks.
  double compute_scalar() override {
    if (!forces_left_behind_ || update->ntimestep != update->beginstep)
      return FixOnDevice::compute_scalar();
    energy = 0.5 * energy_onestep * update->dt;
    return 0;
  }

 private:
  bool biased() const { return temperature != nullptr && temperature->tempbias != 0; }

  void plan_target() {
    const std::optional<double> target = variable_.value(0);
    if (!target) return;
    t_target = checked_temperature(lmp, *this, tstr, *target);
    action().plan(update->ntimestep, t_target);
  }

  FixVariables variable_;
  bool forces_left_behind_ = false;
  std::uint32_t stream_ = 0;
  LAMMPS_NS::bigint last_step_ = -1;
  double energy_before_ = 0;
};

}  // namespace tessera
