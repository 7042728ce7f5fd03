#pragma once

#include <type_traits>

#include "atom.h"
#include "force.h"
#include "src/styles/pair/device_pair.h"

namespace tessera {

// The base of every /gpu pair style. It joins a CPU class, which parses and mixes coefficients, to
// a DevicePair, which computes with the kernels from the derived style's make_kernels().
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

// Makes a /gpu style of a CPU pair style and two evaluators. `Style`, the derived class, defines
// those of the following that its evaluators have data for; types count from 1, and i <= j:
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

  // The defaults serve an evaluator without settings, and the real-space part of an Ewald sum.
  Vdw vdw() const {
    static_assert(std::is_empty_v<Vdw>, "the style must define vdw()");
    return {};
  }
  Coulomb coulomb() {
    if constexpr (std::is_empty_v<Coulomb>) {
      return {};
    } else {
      return Coulomb(this->ewald(this->g_ewald, this->cut_coul));
    }
  }

 protected:
  Style& derived() { return static_cast<Style&>(*this); }

  // Each of the two evaluators is the style's own, or None.
  template <template <class> class V, template <class> class C>
  std::unique_ptr<PairKernels> kernels_of(System& system, const V<double>& vdw,
                                          const C<double>& coulomb) {
    using VdwRow = typename V<double>::Coefficients;
    using CoulombRow = typename C<double>::Coefficients;
    PotentialParameters<V, C> parameters{
        this->atom->ntypes, this->force->qqrd2e, vdw, coulomb, {}, {}};
    if constexpr (!std::is_empty_v<VdwRow>) {
      parameters.vdw_coefficients = this->template for_each_type_pair<VdwRow>(
          [&](int i, int j) { return derived().vdw_coefficients(i, j); });
    }
    if constexpr (!std::is_empty_v<CoulombRow>) {
      parameters.coulomb_coefficients = this->template for_each_type_pair<CoulombRow>(
          [&](int i, int j) { return derived().coulomb_coefficients(i, j); });
    }
    return make_pair_kernels(system, parameters);
  }

 private:
  std::unique_ptr<PairKernels> make_kernels(System& system) override {
    return kernels_of(system, derived().vdw(), derived().coulomb());
  }
};

}  // namespace tessera
