// The minimizers fire/gpu and quickmin/gpu. The replicas of a band move as one system.
#include "force.h"
#include "min_fire.h"
#include "min_quickmin.h"
#include "src/core/registry.h"
#include "src/run/minimize/min_gpu.h"
#include "universe.h"

namespace tessera {
namespace {

using LAMMPS_NS::bigint;

template <class Cpu>
class DampedGPU : public MinGPU<Cpu, Descent::Method::damped_dynamics> {
  using Base = MinGPU<Cpu, Descent::Method::damped_dynamics>;

 public:
  using Base::Base;

  void init() override {
    Base::init();
    dt_ = this->update->dt;
    last_uphill_ = this->update->ntimestep;
  }

 protected:
  struct Totals {
    double power, speed_sq, force_sq;
  };

  void measure() {
    this->resident().descent().measure();
    this->sums_ = this->resident().descent().sums();
  }

  Totals totals() const {
    Totals sums{this->sums_.force_along, this->sums_.direction_sq, this->sums_.force_sq};
    this->ranks().sum(&sums.power, 3);
    over_replicas(&sums.power, 3, MPI_SUM);
    return sums;
  }

  // In which no atom that is this fast moves further than dmax along an axis.
  double safe_time_step(double own_speed) const {
    const double speed = this->ranks().largest(own_speed);
    double dt = dt_ * speed > this->dmax ? this->dmax / speed : dt_;
    over_replicas(&dt, 1, MPI_MIN);
    return dt;
  }

  double evaluate_and_count() {
    ++this->neval;
    return this->evaluate();
  }

  // Ends an iteration with this move. Returns LAMMPS's reason to stop there, if there is one. The
  // energy barely changes for `delay` steps after the atoms were halted.
  std::optional<int> advance(const DampedMove& move, int delay) {
    const LAMMPS_NS::Update& update = *this->update;
    this->resident().move(move);
    this->eprevious = this->ecurrent;
    this->ecurrent = evaluate_and_count();
    const bool under_way = update.ntimestep - last_uphill_ > delay;
    if (update.etol > 0 && under_way && in_all_replicas(this->energy_has_converged()))
      return Cpu::ETOL;
    if (update.ftol > 0 && in_all_replicas(this->force_has_converged())) return Cpu::FTOL;
    this->resident().write_output();
    return std::nullopt;
  }

  double dt_ = 0;
  bigint last_uphill_ = 0;

 private:
  void over_replicas(double* values, int count, MPI_Op operation) const {
    if (this->update->multireplica != 1) return;
    MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_DOUBLE, operation, this->universe->uworld);
  }
  bool in_all_replicas(bool holds) const {
    double all = holds ? 1 : 0;
    over_replicas(&all, 1, MPI_MIN);
    return all == 1;
  }
};

class QuickMinGPU final : public DampedGPU<LAMMPS_NS::MinQuickMin> {
 public:
  using DampedGPU::DampedGPU;

 private:
  int iterate_on_device(int most) override {
    constexpr int delay = 5;
    alpha_final = 0;
    measure();
    for (int done = 0; done < most; ++done) {
      if (!start_iteration()) return TIMEOUT;
      const Totals sums = totals();
      // Only the velocity's part along the force is kept, and none of it uphill.
      DampedMove move;
      move.velocity_share = 0;
      if (sums.power < 0) last_uphill_ = update->ntimestep;
      if (sums.power > 0) move.force_share = sums.power / sums.force_sq;
      move.dt = safe_time_step(move.force_share * sums_.largest_force);
      move.second_kick = move.dt * force->ftm2v;
      if (const std::optional<int> reason = advance(move, delay)) return *reason;
    }
    return MAXITER;
  }
};

// FIRE 2.0 (Guenole et al. 2020) and ABC-FIRE (Echeverri Restrepo and Andric 2023).
class FireGPU final : public DampedGPU<LAMMPS_NS::MinFire> {
 public:
  using DampedGPU::DampedGPU;

  void init() override {
    DampedGPU::init();
    mixing_ = alpha0;
    first_step_ = update->ntimestep;
    steps_uphill_ = 0;
  }

 private:
  int iterate_on_device(int most) override {
    alpha_final = 0;
    if (integrator == LEAPFROG) start_leapfrog();
    measure();
    for (int done = 0; done < most; ++done) {
      if (!start_iteration()) return TIMEOUT;
      const Totals sums = totals();
      const bool downhill = sums.power > 0;
      DampedMove move = downhill ? steer(sums) : DampedMove{};
      double speed = sums_.largest_direction;
      if (!downhill) {
        slow_down();
        if (max_vdotf_negatif > 0 && steps_uphill_ > max_vdotf_negatif) return MAXVDOTF;
        speed = halt();
      }
      move.dt = abcflag != 0 ? dt_ : safe_time_step(speed);
      if (abcflag != 0 && downhill) move.max_speed = dmax / move.dt;
      add_kicks(move);
      if (const std::optional<int> reason = advance(move, delaystep)) return *reason;
    }
    return MAXITER;
  }

  void start_leapfrog() {
    evaluate_and_count();
    DampedMove back;
    back.velocity_share = 0;
    back.second_kick = -0.5 * dt_ * force->ftm2v;
    resident().move(back);
  }

  // Turns the velocity towards the force, and gains confidence.
  DampedMove steer(const Totals& sums) {
    constexpr double least_mixing = 1e-10;
    constexpr double least_force_sq = 1e-20;
    const bigint steps_downhill = update->ntimestep - last_uphill_;
    if (abcflag != 0) mixing_ = std::max(mixing_, least_mixing);
    const double bias =
        abcflag != 0 ? 1 - std::pow(1 - mixing_, static_cast<double>(steps_downhill)) : 1;
    DampedMove move;
    move.velocity_share = (1 - mixing_) / bias;
    if (sums.force_sq > least_force_sq)
      move.force_share = mixing_ * std::sqrt(sums.speed_sq / sums.force_sq) / bias;
    steps_uphill_ = 0;
    if (steps_downhill > delaystep) {
      update->dt = dt_ = std::min(dt_ * dtgrow, tmax * dtinit);
      mixing_ *= alphashrink;
    }
    return move;
  }

  void slow_down() {
    last_uphill_ = update->ntimestep;
    ++steps_uphill_;
    if (delaystep_start_flag != 0 && last_uphill_ - first_step_ < delaystep) return;
    mixing_ = alpha0;
    if (dt_ * dtshrink >= tmin * dtinit) update->dt = dt_ *= dtshrink;
  }

  // Returns the speed that one step from rest gives this rank's fastest atom.
  double halt() {
    DampedMove back;
    back.dt = halfstepback_flag != 0 ? -0.5 * dt_ : 0;
    back.stops = true;
    resident().move(back);
    if (abcflag != 0) return 0;
    evaluate_and_count();
    return dt_ * force->ftm2v * sums_.largest_acceleration;
  }

  void add_kicks(DampedMove& move) const {
    const double kick = move.dt * force->ftm2v;
    if (integrator == VERLET) {
      move.first_kick = move.kick_with_new_forces = 0.5 * kick;
    } else {
      (integrator == EULEREXPLICIT ? move.second_kick : move.first_kick) = kick;
    }
  }

  double mixing_ = 0;
  bigint first_step_ = 0;
  int steps_uphill_ = 0;
};

}  // namespace

void add_damped_styles(Registry& registry) {
  registry.minimizer<FireGPU>("fire/gpu");
  registry.minimizer<QuickMinGPU>("quickmin/gpu");
}

}  // namespace tessera
