#include "lib/drude/damped_coulomb.h"
#include "pair_coul_tt.h"
#include "pair_lj_cut_thole_long.h"
#include "pair_thole.h"
#include "src/core/context.h"
#include "src/core/drude.h"
#include "src/styles/pair/pair_gpu.h"

namespace tessera {
namespace {

// The base of the pair styles that need each atom's Drude partner.
template <class Cpu>
class DampingStyle : public PairOnDevice<Cpu> {
 public:
  using PairOnDevice<Cpu>::PairOnDevice;

  void update_topology() override {
    induced().pairs.follow(partner_reader(*this->atom, *this->fix_drude));
  }

 protected:
  bool polarizable(int type) const { return this->fix_drude->drudetype[type] != NOPOL_TYPE; }

  template <template <class> class Pair, class Read>
  std::unique_ptr<PairKernels> kernels(System& system, Read read,
                                       const EwaldCoulomb<double>& ewald = {}) {
    return make_damping_kernels<Pair>(
        system, induced(),
        {this->list_cutoff(), this->force->qqrd2e, this->atom->ntypes,
         this->template for_each_type_pair<Pair<double>>(read), ewald});
  }

 private:
  InducedCharges& induced() {
    if (!induced_) induced_.emplace(this->context().system);
    return *induced_;
  }

  std::optional<InducedCharges> induced_;
};

// The CPU classes need not have set the coefficients of types that they skip.
struct Thole final : DampingStyle<LAMMPS_NS::PairThole> {
  using DampingStyle::DampingStyle;

  std::unique_ptr<PairKernels> make_kernels(System& system) override {
    return kernels<TholePair>(system, [&](int i, int j) -> TholePair<double> {
      if (!polarizable(i) || !polarizable(j)) return {};
      return {ascreen[i][j], scale[i][j], cutsq[i][j], 0};
    });
  }
};

struct CoulTangToennies final : DampingStyle<LAMMPS_NS::PairCoulTT> {
  using DampingStyle::DampingStyle;

  std::unique_ptr<PairKernels> make_kernels(System& system) override {
    return kernels<TangToenniesPair>(system, [&](int i, int j) -> TangToenniesPair<double> {
      const int* role = fix_drude->drudetype;
      if (role[i] == role[j] && role[i] != CORE_TYPE) return {};
      return {b[i][j], c[i][j] * scale[i][j], cutsq[i][j], 1.0 * min(ntt[i][j], n_global)};
    });
  }
};

struct LjCutTholeLong final : DampingStyle<LAMMPS_NS::PairLJCutTholeLong> {
  using DampingStyle::DampingStyle;

  std::unique_ptr<PairKernels> make_kernels(System& system) override {
    const auto read = [&](int i, int j) -> LennardJonesTholePair<double> {
      return {{4 * epsilon[i][j], square(sigma[i][j]), cut_ljsq[i][j], offset[i][j]},
              polarizable(i) && polarizable(j) ? ascreen[i][j] : 0,
              {}};
    };
    return kernels<LennardJonesTholePair>(system, read, ewald(g_ewald, cut_coul));
  }
};

}  // namespace

void add_drude_pair_styles(Registry& registry) {
  registry.pair<CoulTangToennies>("coul/tt/gpu");
  registry.pair<LjCutTholeLong>("lj/cut/thole/long/gpu");
  registry.pair<Thole>("thole/gpu");
}

}  // namespace tessera
