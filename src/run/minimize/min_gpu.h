#pragma once

#include <array>
#include <cmath>

#include "atom.h"
#include "compute.h"
#include "min.h"
#include "output.h"
#include "src/core/atom_sort.h"
#include "src/core/errors.h"
#include "src/run/minimize/resident_minimization.h"
#include "src/run/obstacles.h"
#include "thermo.h"
#include "timer.h"
#include "update.h"

namespace tessera {

// The base of the /gpu minimizers. The CPU class sets up and cleans up, and iterates where the
// minimization has to be offloaded.
template <class Cpu, Descent::Method method>
class MinGPU : public Cpu, public DeviceMinimizer {
 public:
  using Cpu::Cpu;

  void init() override {
    Cpu::init();
    const std::shared_ptr<Context> context = Context::of(this->lmp);
    if (context != context_)
      with_lammps_errors(this->lmp, [&] { resident_.emplace(this->lmp, *context, method); });
    context_ = context;
    context_->regions.clear();
    on_device_ = false;
  }

  void setup(int output_flag) override {
    SetupSort::around(*this->lmp, [&] { Cpu::setup(output_flag); });
  }

  int iterate(int most) final {
    if (!obstacles_to_minimization(this->lmp, context_->options).empty()) return Cpu::iterate(most);
    int reason = 0;
    on_device_ = true;
    this->nvec = static_cast<int>(force_.size());
    this->fvec = force_.data();
    resident_->run(*this->fix_minimize, [&] { reason = iterate_on_device(most); });
    on_device_ = false;
    this->reset_vectors();
    return reason;
  }

 protected:
  // Returns LAMMPS's reason for stopping.
  virtual int iterate_on_device(int most) = 0;

  bool on_device() const { return on_device_; }
  ResidentMinimization& resident() { return *resident_; }
  Communicator& ranks() const { return context_->system.ranks; }

  // False if the time is up.
  bool start_iteration() {
    if (this->timer->check_timeout(this->niter)) return false;
    ++this->update->ntimestep;
    ++this->niter;
    return true;
  }

  // Returns the energy as the minimizer counts it, and leaves sums_.
  double evaluate() {
    this->ev_set(this->update->ntimestep);
    resident_->evaluate(this->eflag, this->vflag);
    sums_ = resident_->descent().sums();
    double energy = this->pe_compute->compute_scalar();
    if (this->nextra_global != 0) energy += this->modify->min_energy(this->fextra);
    return this->output->thermo->normflag != 0 ? energy / this->atom->natoms : energy;
  }

  bool energy_has_converged() const {
    constexpr double least_energy = 1e-8;
    const double size = std::fabs(this->ecurrent) + std::fabs(this->eprevious) + least_energy;
    return std::fabs(this->ecurrent - this->eprevious) < this->update->etol * 0.5 * size;
  }

  // LAMMPS's norms add the other ranks and the box to one atom that stands for this rank's.
  bool force_has_converged() {
    double norm_sq = 0;
    if (this->normstyle == Cpu::MAX) {
      force_ = {std::sqrt(sums_.largest_force_sq)};
      norm_sq = this->fnorm_max();
    } else if (this->normstyle == Cpu::INF) {
      force_ = {sums_.largest_force};
      norm_sq = this->fnorm_inf();
    } else {
      force_ = {std::sqrt(sums_.force_sq)};
      norm_sq = this->fnorm_sqr();
    }
    return norm_sq < square(this->update->ftol);
  }

  DescentSums sums_{};
  std::array<double, 3> force_{};  // what LAMMPS takes for the forces, while on_device()

 private:
  std::shared_ptr<Context> context_;
  std::optional<ResidentMinimization> resident_;
  bool on_device_ = false;
};

}  // namespace tessera
