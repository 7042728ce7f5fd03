#pragma once

#include "comm.h"
#include "group.h"
#include "lib/meso/density_sum.h"
#include "lib/meso/meso_kernels.h"
#include "neighbor.h"
#include "src/core/atoms/host_fields.h"
#include "src/core/context.h"
#include "src/styles/pair/noisy_pair.h"

namespace tessera {

template <class Cpu, class Evaluator>
using MesoBase = std::conditional_t<Evaluator::has_noise, NoisyPair<Cpu>, PairOnDevice<Cpu>>;

// Makes a /gpu style of a CPU pair style and a mesoscale evaluator. Types count from 1, and i <= j.
template <class Cpu, template <class> class EvaluatorOf>
class MesoStyle : public MesoBase<Cpu, EvaluatorOf<double>> {
  using Evaluator = EvaluatorOf<double>;
  using Base = MesoBase<Cpu, Evaluator>;

 public:
  using Coefficients = typename Evaluator::Coefficients;
  using Material = typename Evaluator::Material;

  explicit MesoStyle(LAMMPS_NS::LAMMPS* lmp) : Base(lmp) {}

  // Densities are summed and read in a hybrid's order, also if a sub-style has been on the CPU.
  void init_style() override {
    Base::init_style();
    if (!this->cpu_reason().empty()) return;
    this->context().styles.remove(*this);
    this->context().styles.add(*this);
  }

 protected:
  virtual Coefficients coefficients(int i, int j) const = 0;
  virtual Material material(int /*type*/) const { return {}; }

  MesoSettings settings_;

 private:
  std::string own_cpu_reason() const override {
    constexpr FieldSet fields = Evaluator::fields;
    if (!HostFields(*this->atom).has(fields)) return "this atom style";
    // The CPU takes the masses of the types all the same.
    if (fields.has(field::mass) && this->atom->rmass_flag != 0) return "per-atom masses";
    // Fix sph then completes the estimates on LAMMPS's ghosts.
    if (fields.has(field::estimated_velocity) && velocity_remapper(*this->lmp) != nullptr)
      return "fix deform with remap v";
    return Base::own_cpu_reason();
  }

  std::unique_ptr<PairKernels> make_kernels(System& system) override {
    if constexpr (Evaluator::has_noise) settings_.motions = &this->motions(system);
    MesoParameters<EvaluatorOf> parameters;
    for (int type = 1; type <= this->atom->ntypes; ++type)
      parameters.materials.push_back(material(type));
    parameters.coefficients = this->template for_each_type_pair<Coefficients>(
        [&](int i, int j) { return coefficients(i, j); });
    return make_meso_kernels(system, parameters, settings_);
  }
};

// The base of the two rhosum styles.
template <class Cpu>
class DensitySumStyle : public MesoStyle<Cpu, DensitySum> {
  using Base = MesoStyle<Cpu, DensitySum>;

 public:
  using Base::Base;

  void compute(int eflag, int vflag) override {
    offloaded_ = true;
    Base::compute(eflag, vflag);
    offloaded_ = false;
    // A CPU sub-style may come next.
    if (this->cpu_reason().empty() && !this->context().offload.is_deferring())
      this->comm->forward_comm(this);
  }

  // Only a resident step sets the device's clock.
  void before_evaluation() override {
    Base::before_evaluation();
    const bool due = interval() != 0 && this->update->ntimestep % interval() == 0;
    this->settings_.interval = std::exchange(offloaded_, false) ? int{due} : interval();
    this->settings_.groups = this->group->bitmask[this->neighbor->includegroup];
  }

 protected:
  virtual int interval() const { return 1; }
  virtual double own_weight(int /*type*/) const { return 0; }

 private:
  // A type with no pair in this sub-style keeps its density.
  SummedType material(int type) const override {
    for (int other = 1; other <= this->atom->ntypes; ++other) {
      if (this->handles(type, other)) return {true, own_weight(type)};
    }
    return {};
  }

  bool offloaded_ = false;
};

}  // namespace tessera
