#pragma once

#include "lib/actions/step_action.h"
#include "lib/actions/step_values.h"
#include "lib/formula/atom_formulas.h"
#include "lib/observe/thermometer.h"

namespace tessera {

struct LangevinSettings {
  int group;
  Ramp ramp;
  double start, stop;  // temperatures
  bool planned;        // the host gives each step's temperature instead
  double drag;         // force over mass and velocity
  double noise_sq;     // squared width of the uniform force, over mass and temperature
  std::uint32_t seed;
  std::uint32_t stream;  // tells apart runs that cover the same steps
  bool zero_sum;
  bool tally;
  double rotational_scale;  // of the damping of ellipsoids; 0 for no torque
  bool spins_spheres;
};

// The power that the bath puts into the atoms, for `tally yes`.
struct BathWork {
  Accumulator last_step;
  Accumulator step_before;
  Accumulator all_steps;  // since Langevin::configure()
};

// What kernels need of a Langevin action.
struct Bath {
  LangevinSettings settings;
  const double* rates;
  const StepLog* step_log;
  const int* ids;
  int rank;
  Accumulator* noise_sum;
  Vec3d* forces;  // in the host's order; null without tally
  BathWork* work;
  const double* planned_temperature;
  const double* atom_temperatures;  // null unless they are an atom-style variable
};

// Fix langevin: adds drag and noise to the forces, and can tally their work. The noise depends only
// on the seed, the stream, the step and the atom's ID, so a replayed step repeats it.
class Langevin final : public StepAction {
 public:
  explicit Langevin(System& system);

  // `damping_scales` has one value an atom type. Only the bias of `temperature` matters.
  // `last_power` is the tally of the preceding step. Blocks.
  void configure(const LangevinSettings& settings, const std::vector<double>& damping_scales,
                 const Temperature& temperature, double last_power);
  void plan(std::int64_t step, double temperature) { *temperatures_.row(step) = temperature; }
  // If not empty, its output is each atom's temperature.
  AtomFormulas& formulas() { return formulas_; }
  const BathWork& reported_work() const { return work_.host(); }
  // Whether an atom's force follows from that atom and the step alone.
  bool is_plain() const;
  Bath view() const;

  bool acts_only_after_forces() const override { return !settings_.tally; }
  int prepare(std::int64_t /*step*/, Reports /*reports*/) override { return formulas_.variant(); }
  void reserve() override;
  void compute(Stream& stream, const Outputs& outputs) override;
  void end_of_step(Stream& stream) override;
  std::vector<Copy> reports() const override;
  // What the bath put on each atom in the last step, in the host's order. Needs `tally`; blocks.
  std::vector<Vec3d> download_forces();

 private:
  LangevinSettings settings_{};
  InterruptCause if_empty_{};
  Buffer<double> rates_;
  Buffer<Accumulator> noise_sum_;
  Buffer<Vec3d> forces_;
  Mirrored<BathWork> work_;
  RankSums rank_sums_;
  StepValues temperatures_;
  AtomFormulas formulas_;
  Thermometer thermometer_;
};

}  // namespace tessera
