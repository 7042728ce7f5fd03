// The pair styles that go with fix qeq/slater and fix qeq/ctip.
#pragma once

#include "error.h"
#include "group.h"
#include "lib/qeq/variable_charge_pairs.h"
#include "neighbor.h"
#include "pair_coul_ctip.h"
#include "src/core/context.h"
#include "src/lammps/streitz_options.h"
#include "src/lammps/style_names.h"
#include "src/styles/pair/pair_gpu.h"

namespace tessera {

// The base of the two, whose CPU classes have one entry of a file for each element.
template <class Cpu>
class VariableChargeStyle : public PairOnDevice<Cpu> {
 public:
  using PairOnDevice<Cpu>::PairOnDevice;

 protected:
  int entry_of(int type) const { return this->elem1param[this->map[type]]; }

  // Reads the entry of each type that has a pair in this style.
  template <class Value, class Read>
  std::vector<Value> for_each_type(Read read) const {
    std::vector<Value> values(this->atom->ntypes);
    for (int i = 1; i <= this->atom->ntypes; ++i) {
      for (int j = 1; j <= this->atom->ntypes; ++j) {
        if (this->handles(i, j)) values[i - 1] = read(entry_of(i));
      }
    }
    return values;
  }

  template <class Read>
  VariableCharges charges(double damping, Read ionization) const {
    return {this->cut_coul, damping, this->force->qqrd2e,
            this->group->bitmask[this->neighbor->includegroup],
            for_each_type<Ionization>(ionization)};
  }
};

struct CoulStreitz final : VariableChargeStyle<streitz::WithOptions> {
  using VariableChargeStyle::VariableChargeStyle;
  using Sum = StreitzParameters::Sum;

  // Fix qeq/slater looks for the style by its exact name.
  void settings(int count, char** arguments) override {
    if (force->pair == this) use_plain_name(force->pair_style);
    VariableChargeStyle::settings(count, arguments);
  }

  // The integral of two clouds is then a small difference of terms too large for a float.
  std::string own_cpu_reason() const override {
    constexpr double least_gap = 0.05;
    if (Context::of(lmp)->options.precision == Precision::full_double) return {};
    for (int a = 0; a < nelements; ++a) {
      for (int b = 0; b < nelements; ++b) {
        const double zeta = params[elem1param[a]].zeta;
        const double gap = zeta - params[elem1param[b]].zeta;
        if (gap > 0 && gap < least_gap * zeta) return "two values of zeta within 5%";
      }
    }
    return {};
  }

  std::unique_ptr<PairKernels> make_kernels(System& system) override {
    const Sum sum = kspacetype == 2 ? Sum::ewald : shifts_force() ? Sum::shifted_force : Sum::wolf;
    if (sum == Sum::shifted_force)
      note("coul/streitz dsf shifts the force once. The CPU does so twice, so its forces differ");
    if (force->newton_pair == 0)
      note("with newton off, the CPU's coul/streitz loses a part of its pairs, so it differs");
    const double self = sum == Sum::ewald ? 0 : force->qqrd2e * woself;
    const auto ionization = [&](int entry) {
      return Ionization{params[entry].chi, params[entry].eta / 2 - self, 0, 0, 0};
    };
    const auto cloud = [&](int entry) {
      return SlaterAtom{params[entry].zeta, params[entry].zcore};
    };
    return make_streitz_kernels(system, charges(sum == Sum::ewald ? g_ewald : g_wolf, ionization),
                                {sum, taper_width(), for_each_type<SlaterAtom>(cloud)});
  }
};

struct CoulCtip final : VariableChargeStyle<LAMMPS_NS::PairCoulCTIP> {
  using VariableChargeStyle::VariableChargeStyle;

  // The CPU class sizes its tables by the elements in use, but indexes them by the file's entries.
  void init_style() override {
    for (int element = 0; element < nelements; ++element) {
      if (elem1param[element] < nelements) continue;
      error->all(FLERR, LAMMPS_NS::Error::NOLASTLINE,
                 "Pair style coul/ctip needs the elements in use to come first in its file");
    }
    VariableChargeStyle::init_style();
  }

  std::unique_ptr<PairKernels> make_kernels(System& system) override {
    const auto ionization = [&](int entry) {
      const Param& p = params[entry];
      return Ionization{p.chi, p.eta / 2 + self_factor[entry][entry], p.qmin, p.qmax, p.omega};
    };
    const auto pair = [&](int i, int j) {
      const int a = entry_of(i);
      const int b = entry_of(j);
      // The CPU's shift of the energy is that at zero distance.
      const double rise = cut_coul * (f_shift[a][b] + s2d_shift[a][b] * cut_coul / 2);
      return CtipPair<double>{1 / shieldcu[a][b], e_shift[a][b] - rise, f_shift[a][b],
                              s2d_shift[a][b]};
    };
    return make_ctip_kernels(system, charges(alpha, ionization),
                             for_each_type_pair<CtipPair<double>>(pair));
  }
};

}  // namespace tessera
