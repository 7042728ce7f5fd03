#include "src/core/registry.h"

#include <tuple>

#include "lib/interlayer/interlayer.h"
#include "pair_coul_shield.h"
#include "pair_ilp_graphene_hbn.h"
#include "pair_kolmogorov_crespi_full.h"
#include "pair_kolmogorov_crespi_z.h"
#include "src/styles/pair/pair_gpu.h"

namespace tessera {
namespace {

// The base of the styles of this file. It gives their coefficients a unit of length.
template <class Cpu>
class BetweenLayers : public PairOnDevice<Cpu> {
 public:
  using PairOnDevice<Cpu>::PairOnDevice;

 protected:
  double unit() const { return std::exp2(std::round(std::log2(this->force->angstrom))); }

  // `read` gets both orders of two types.
  template <class Value, class Read>
  std::vector<Value> for_each_ordered_pair(Read read) const {
    std::vector<Value> table;
    for (int i = 1; i <= this->atom->ntypes; ++i) {
      for (int j = 1; j <= this->atom->ntypes; ++j)
        table.push_back(this->handles(i, j) ? read(i, j) : Value{});
    }
    return table;
  }

  template <template <class> class Pair, class Read>
  LayerParameters<Pair> parameters(bool tapers, Read read) const {
    const double cutoff = this->list_cutoff();
    return {{cutoff, unit()},
            tapers ? unit() / cutoff : 0,
            this->atom->ntypes,
            for_each_ordered_pair<Pair<double>>(read)};
  }
};

// The base of those with a potential file, whose kernels tally the repulsion apart.
template <class Cpu>
class RegistryDependent : public BetweenLayers<Cpu> {
 public:
  using BetweenLayers<Cpu>::BetweenLayers;

  void add_sums(Request request, const Sums<double>& sums) override {
    BetweenLayers<Cpu>::add_sums(request, {sums.energy + sums.coulomb_energy, 0, sums.virial});
    if (!request.energy || this->nextra == 0) return;
    this->pvector[0] = sums.energy / this->term().scale();
    this->pvector[1] = sums.coulomb_energy / this->term().scale();
  }

 protected:
  const auto& entry(int i, int j) const {
    return this->params[this->elem2param[this->map[i]][this->map[j]]];
  }

  // The kernels compute a pair once, so they need these values to be the same in both orders.
  template <class Values>
  std::string unless_symmetric(Values values_of) const {
    for (int a = 0; a < this->nelements; ++a) {
      for (int b = 0; b < a; ++b) {
        if (values_of(this->params[this->elem2param[a][b]]) !=
            values_of(this->params[this->elem2param[b][a]]))
          return "a potential that depends on the order of two elements";
      }
    }
    return {};
  }

  std::string crespi_cpu_reason() const {
    return unless_symmetric([](const auto& p) {
      return std::tuple(p.z0, p.C0, p.C2, p.C4, p.C, p.delta, p.lambda, p.A);
    });
  }

  CrespiPair<double> crespi_pair(int i, int j, double offset) const {
    const auto& p = entry(i, j);
    const double unit = this->unit();
    const double height = std::exp(p.lambda * p.z0);
    return {p.lambda * unit, height * p.C,  square(unit / p.delta), p.A * std::pow(p.z0 / unit, 6),
            height * p.C0,   height * p.C2, height * p.C4,          offset};
  }
};

// The base of those that take each atom's normal from its neighbours.
template <class Cpu>
class CurvedLayerStyle : public RegistryDependent<Cpu> {
 public:
  using RegistryDependent<Cpu>::RegistryDependent;

  // The term's list is for the normals alone. Without any cutoff it would not be built.
  double init_one(int i, int j) override {
    const double cutoff = Cpu::init_one(i, j);  // NOLINT(bugprone-parent-virtual-call)
    const double bond = max(std::fabs(this->entry(i, j).rcut), std::fabs(this->entry(j, i).rcut));
    this->note_type_pair(i, j, clamp(bond, cutoff / 32, cutoff));
    return cutoff;
  }
  double list_cutoff() const override { return this->cut_global; }

 protected:
  template <template <class> class Pair, class Read>
  std::unique_ptr<PairKernels> layer_kernels(System& system, Read read) {
    if (!tiles_) tiles_.emplace(system);
    const std::vector<double> bonds_sq = this->template for_each_ordered_pair<double>(
        [&](int i, int j) { return square(this->entry(i, j).rcut); });
    return make_layer_kernels(system, this->template parameters<Pair>(this->tap_flag != 0, read),
                              bonds_sq, this->term().exclusions(), *tiles_);
  }

 private:
  std::optional<TileList> tiles_;  // of both precisions
};

// Pair style ilp/graphene/hbn.
struct Ilp final : CurvedLayerStyle<LAMMPS_NS::PairILPGrapheneHBN> {
  using CurvedLayerStyle::CurvedLayerStyle;

  std::string own_cpu_reason() const override {
    return unless_symmetric(
        [](const Param& p) { return std::tuple(p.lambda, p.delta, p.C6, p.d, p.seff); });
  }

  std::unique_ptr<PairKernels> make_kernels(System& system) override {
    return layer_kernels<IlpPair>(system, [&](int i, int j) -> IlpPair<double> {
      const Param& own = entry(i, j);
      const Param& other = entry(j, i);
      const double own_height = std::exp(own.lambda * own.z0);
      const double other_height = std::exp(other.lambda * other.z0);
      return {own.lambda * unit(),
              (own_height * own.epsilon + other_height * other.epsilon) / 2,
              square(unit() / own.delta),
              own.C6 / std::pow(unit(), 6),
              own_height * own.C,
              other_height * other.C,
              own.d,
              own.d * unit() / own.seff};
    });
  }
};

// Pair style kolmogorov/crespi/full.
struct CrespiFull final : CurvedLayerStyle<LAMMPS_NS::PairKolmogorovCrespiFull> {
  using CurvedLayerStyle::CurvedLayerStyle;

  std::string own_cpu_reason() const override { return crespi_cpu_reason(); }

  // Without the taper, the CPU shifts a pair's energy once for each of its atoms.
  std::unique_ptr<PairKernels> make_kernels(System& system) override {
    return layer_kernels<CrespiPair>(system, [&](int i, int j) {
      return crespi_pair(i, j, tap_flag != 0 ? 0 : 2 * offset[i][j]);
    });
  }
};

// Pair style kolmogorov/crespi/z.
struct CrespiZ final : RegistryDependent<LAMMPS_NS::PairKolmogorovCrespiZ> {
  using RegistryDependent::RegistryDependent;

  std::string own_cpu_reason() const override { return crespi_cpu_reason(); }

  std::unique_ptr<PairKernels> make_kernels(System& system) override {
    const auto read = [&](int i, int j) { return crespi_pair(i, j, offset[i][j]); };
    return make_flat_layer_kernels(system, parameters<CrespiPair>(/*tapers=*/false, read));
  }
};

// Pair style coul/shield.
struct CoulShield final : BetweenLayers<LAMMPS_NS::PairCoulShield> {
  using BetweenLayers::BetweenLayers;

  // The CPU's shift has the charges of whichever atoms come first on a rank.
  std::string own_cpu_reason() const override {
    return tap_flag == 0 && offset_flag != 0 ? "pair_modify shift without the taper" : "";
  }

  std::unique_ptr<PairKernels> make_kernels(System& system) override {
    const auto read = [&](int i, int j) -> ShieldedPair<double> {
      const double cutoff = cut[i][j] / unit();
      return {std::pow(sigmae[i][j] * unit(), -3), square(cutoff), tap_flag != 0 ? 1 / cutoff : 0,
              force->qqrd2e / unit()};
    };
    return make_shielded_kernels(system, parameters<ShieldedPair>(/*tapers=*/false, read));
  }
};

}  // namespace

void add_interlayer_styles(Registry& registry) {
  registry.pair<CoulShield>("coul/shield/gpu");
  registry.pair<Ilp>("ilp/graphene/hbn/gpu");
  registry.pair<CrespiFull>("kolmogorov/crespi/full/gpu");
  registry.pair<CrespiZ>("kolmogorov/crespi/z/gpu");
}

}  // namespace tessera
