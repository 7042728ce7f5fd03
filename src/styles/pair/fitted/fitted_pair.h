#pragma once

#include "src/core/context.h"
#include "src/styles/pair/cpu_reasons.h"
#include "src/styles/pair/fitted/style_fits.h"
#include "src/styles/pair/pair_gpu.h"

namespace tessera {

// Makes a /gpu style of any CPU style that depends only on distance, types and the product of the
// charges, with tables that are fitted to its compute(). That must hand each pair to ev_tally().
template <class Cpu>
class FittedPair : public PairOnDevice<Cpu> {
 public:
  explicit FittedPair(LAMMPS_NS::LAMMPS* lmp)
      : PairOnDevice<Cpu>(lmp), fits_(*lmp, *this, [this](int i, int j) { compute_for(i, j); }) {}

  void init_style() override {
    obstacle_ = find_cpu_reason(*this->lmp, *this);
    if (obstacle_.empty()) obstacle_ = obstacle_to_fit();
    if (obstacle_.empty()) {
      // NOLINTBEGIN(bugprone-parent-virtual-call)
      obstacle_ = fits_.try_out([this] { Cpu::init_style(); },
                                [this](int i, int j) { return Cpu::init_one(i, j); });
      // NOLINTEND(bugprone-parent-virtual-call)
    }
    PairOnDevice<Cpu>::init_style();
  }

  double init_one(int i, int j) override {
    fits_.note_init_one();
    some_types_ = {i, j};
    return PairOnDevice<Cpu>::init_one(i, j);
  }

  bool update_term() override {
    const bool new_inputs = inputs_have_changed();
    if (fits_.weights_have_changed() || new_inputs) {
      fits_.mark_outdated();
      this->note_type_pair(some_types_.first, some_types_.second, 0);
    }
    return PairOnDevice<Cpu>::update_term();
  }

  void add_sums(Request request, const Sums<double>& sums) override {
    const Sums<double> as_coulomb{0, sums.energy + sums.coulomb_energy, sums.virial};
    PairOnDevice<Cpu>::add_sums(request, is_all_coulomb_ ? as_coulomb : sums);
  }

 protected:
  // These three are for a style that reads more than its coefficients, or is slow to start.
  virtual std::string obstacle_to_fit() { return {}; }
  virtual bool inputs_have_changed() { return false; }
  // NOLINTNEXTLINE(bugprone-parent-virtual-call)
  virtual void compute_for(int /*i*/, int /*j*/) { Cpu::compute(LAMMPS_NS::ENERGY_GLOBAL, 0); }

 private:
  const StyleFit& present_fit() const {
    const StyleFit& fit = fits_.in(this->context().system.precision);
    if (!fit.obstacle.empty()) this->refuse("coefficients that change to " + fit.obstacle);
    return fit;
  }

  std::string own_cpu_reason() const override { return obstacle_; }

  std::optional<double> self_energy() const override {
    const double energy = present_fit().self_energy;
    return energy != 0 ? std::optional(energy) : std::nullopt;
  }

  std::unique_ptr<PairKernels> make_kernels(System& system) override {
    is_all_coulomb_ = present_fit().as_coulomb_energy;
    return make_fitted_kernels(system, present_fit().potential);
  }

  mutable StyleFits fits_;
  std::string obstacle_;
  std::pair<int, int> some_types_{1, 1};
  bool is_all_coulomb_ = false;
};

}  // namespace tessera
