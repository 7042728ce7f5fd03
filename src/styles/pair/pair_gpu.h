#pragma once

#include <type_traits>

#include "atom.h"
#include "force.h"
#include "src/styles/pair/device_pair.h"

namespace tessera {

// A CPU pair style whose forces come from the kernels that make_kernels() gives.
template <class Cpu>
class PairOnDevice : public Cpu, public DevicePair {
 public:
  explicit PairOnDevice(LAMMPS_NS::LAMMPS* lmp) : Cpu(lmp), DevicePair(lmp, *this) {}

  void init_style() override {
    init_device_style([this] { Cpu::init_style(); });
  }

  double init_one(int i, int j) override {
    const double cutoff = Cpu::init_one(i, j);
    note_type_pair(i, j, cutoff);
    return cutoff;
  }

  void compute(int eflag, int vflag) override {
    if (!needs_cpu_class()) return compute_on_device(eflag, vflag);
    if constexpr (std::is_abstract_v<Cpu>) {
      refuse("a strain of the ghosts without the box");
    } else {
      Cpu::compute(eflag, vflag);
    }
  }
  bool has_cpu_class() const final { return !std::is_abstract_v<Cpu>; }
  bool has_cpu_result() const override { return has_cpu_class(); }

  Request start_tallies(int eflag, int vflag) override {
    this->ev_init(eflag, without_fdotr(vflag));
    return {this->vflag_global != 0, this->eflag_global != 0, this->vflag_atom != 0,
            this->eflag_atom != 0};
  }

  void finish() override { summarize_run(); }
  void add_tally_callback(LAMMPS_NS::Compute* compute) override {
    if (cpu_reason().empty()) refuse("a tally compute whose style does not end in /tally");
    Cpu::add_tally_callback(compute);
  }

 protected:
  template <class Coefficients, class Read>
  std::vector<Coefficients> for_each_type_pair(Read read) {
    const int types = this->atom->ntypes;
    std::vector<Coefficients> table;
    for (int i = 1; i <= types; ++i) {
      for (int j = 1; j <= types; ++j) {
        table.push_back(handles(i, j) ? read(min(i, j), max(i, j)) : Coefficients{});
      }
    }
    return table;
  }
};

// Makes a /gpu style of a CPU pair style and two evaluators. Style defines those of the following
// that its evaluators have data for; types count from 1, and i <= j:
//
//   Vdw vdw();                                                Coulomb coulomb();
//   Vdw::Coefficients vdw_coefficients(int i, int j);         likewise coulomb_coefficients
template <class Style, class Cpu, template <class> class VdwEvaluator,
          template <class> class CoulombEvaluator>
class PairGPU : public PairOnDevice<Cpu> {
 public:
  using Vdw = VdwEvaluator<double>;
  using Coulomb = CoulombEvaluator<double>;

  using PairOnDevice<Cpu>::PairOnDevice;

 private:
  std::unique_ptr<PairKernels> make_kernels(System& system) override {
    Style& style = static_cast<Style&>(*this);
    const auto vdw = [&] {
      if constexpr (std::is_empty_v<Vdw>) {
        return Vdw{};
      } else {
        return style.vdw();
      }
    };
    const auto coulomb = [&] {
      if constexpr (std::is_empty_v<Coulomb>) {
        return Coulomb{};
      } else {
        return style.coulomb();
      }
    };
    PotentialParameters<VdwEvaluator, CoulombEvaluator> parameters{
        this->atom->ntypes, this->force->qqrd2e, vdw(), coulomb(), {}, {}};
    if constexpr (!std::is_empty_v<typename Vdw::Coefficients>) {
      parameters.vdw_coefficients = this->template for_each_type_pair<typename Vdw::Coefficients>(
          [&](int i, int j) { return style.vdw_coefficients(i, j); });
    }
    if constexpr (!std::is_empty_v<typename Coulomb::Coefficients>) {
      parameters.coulomb_coefficients =
          this->template for_each_type_pair<typename Coulomb::Coefficients>(
              [&](int i, int j) { return style.coulomb_coefficients(i, j); });
    }
    return make_pair_kernels(system, parameters);
  }
};

}  // namespace tessera
