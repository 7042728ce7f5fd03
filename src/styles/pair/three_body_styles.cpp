#include "comm.h"
#include "error.h"
#include "lib/manybody/stillinger_weber.h"
#include "lib/manybody/tersoff.h"
#include "lib/manybody/vashishta.h"
#include "pair_sw.h"
#include "pair_tersoff_mod.h"
#include "pair_tersoff_zbl.h"
#include "pair_vashishta.h"
#include "src/core/registry.h"
#include "src/styles/pair/pair_gpu.h"

namespace tessera {
namespace {

// The base of tersoff*, sw and vashishta. It turns the CPU class's entries, one for each triplet of
// elements, into the tables of the three-body kernels.
template <class Cpu, template <class> class Potential>
class ThreeBodyPair : public PairOnDevice<Cpu> {
 public:
  using PairOnDevice<Cpu>::PairOnDevice;

 protected:
  using Entry = typename Cpu::Param;
  using Settings = Potential<double>;
  using PairCoefficients = typename Settings::Pair;
  using TripletCoefficients = typename Settings::Triplet;

  const Entry& entry(int i, int j, int k) const { return this->params[this->elem3param[i][j][k]]; }

  virtual Settings potential() const { return {}; }
  virtual bool has_triplets() const { return true; }
  virtual double bond_range(int i, int j) const = 0;
  virtual PairCoefficients pair_coefficients(const Entry& entry) const = 0;
  virtual TripletCoefficients triplet_coefficients(int i, int j, int k) const = 0;

 private:
  std::unique_ptr<PairKernels> make_kernels(System& system) override {
    const int count = this->nelements;
    ThreeBodyParameters<Potential> all{potential(), has_triplets(), count, {}, {}, {}, {}};
    // A NULL type has no neighbours, so any element will do.
    for (int type = 1; type <= this->atom->ntypes; ++type) {
      all.element_of_type.push_back(max(this->map[type], 0));
    }
    for (int i = 0; i < count; ++i) {
      for (int j = 0; j < count; ++j) {
        all.bond_ranges.push_back(bond_range(i, j));
        all.pairs.push_back(pair_coefficients(entry(i, j, j)));
        for (int k = 0; k < count; ++k) all.triplets.push_back(triplet_coefficients(i, j, k));
      }
    }
    return make_three_body_kernels(system, all);
  }
};

template <class Cpu>
class TersoffPair final : public ThreeBodyPair<Cpu, Tersoff> {
 public:
  using Base = ThreeBodyPair<Cpu, Tersoff>;
  using Base::Base;

  // A negative shift carries the potential past its cutoff, into the skin of the CPU's list.
  double init_one(int i, int j) override {
    const double cutoff = Base::init_one(i, j);
    this->note_type_pair(i, j, max(cutoff, cutoff - added_length()));
    return cutoff;
  }

 private:
  using Entry = typename Cpu::Param;
  using Potential = Tersoff<double>;
  static constexpr bool modified = std::is_same_v<Cpu, LAMMPS_NS::PairTersoffMOD>;
  static constexpr bool has_core = std::is_same_v<Cpu, LAMMPS_NS::PairTersoffZBL>;

  double added_length() const { return this->shift_flag != 0 ? this->shift : 0; }

  static Potential::Taper taper(const Entry& e) {
    return {e.bigr - e.bigd, e.cut, e.bigr, e.bigd > 0 ? pi / 2 / e.bigd : 0};
  }

  Potential potential() const override {
    return {added_length(), modified ? 0.125 : 0, has_core ? 1.0 : 0};
  }

  // A neighbour may weaken other bonds from further away than it binds.
  double bond_range(int i, int j) const override {
    double range = 0;
    for (int other = 0; other < this->nelements; ++other) {
      range = max(range, this->entry(i, other, j).cut - added_length());
    }
    return range;
  }

  Potential::Pair pair_coefficients(const Entry& e) const override {
    Potential::TwoBody two_body{taper(e), e.biga, e.lam1, 0, 0, 0, 0, {}};
    if constexpr (has_core) {
      two_body.nuclear_strength =
          e.Z_i * e.Z_j * square(this->global_e) / (4 * pi * this->global_epsilon_0);
      two_body.per_screening_length =
          (std::pow(e.Z_i, 0.23) + std::pow(e.Z_j, 0.23)) / (0.8854 * this->global_a_0);
      two_body.core_radius = e.ZBLcut;
      two_body.core_sharpness = e.ZBLexpscale;
    }
    const double root = 0.5 / (modified ? e.powern_del : e.powern);
    const double tail_power = modified ? e.powern * root : 0.5;
    const double lone_order = e.powern > 0 ? 1 : std::exp2(-root);
    return {two_body, e.bigb, e.lam2, e.beta, e.powern, root, tail_power, lone_order, 0};
  }

  // The usual angular factor is a difference that float cannot take, so it gets the modified form.
  Potential::Triplet triplet_coefficients(int i, int j, int k) const override {
    const Entry& e = this->entry(i, j, k);
    if (modified) return {taper(e), e.lam3, e.powerm, e.h, e.c1, e.c2, e.c3, e.c4, e.c5};
    return {taper(e),    e.lam3, e.powerm, e.h, e.gamma, e.gamma * square(e.c / e.d),
            square(e.d), 0,      0};
  }
};

// The base of sw and vashishta. The CPU picks a triplet's entry by the order in which its list
// happens to hold the two neighbours. Here both orders get the mean.
template <class Cpu, template <class> class Potential>
class BondAnglePair : public ThreeBodyPair<Cpu, Potential> {
 public:
  using Base = ThreeBodyPair<Cpu, Potential>;
  using Base::Base;

  void coeff(int count, char** arguments) override {
    Base::coeff(count, arguments);
    const std::string triplet = lopsided_triplet();
    if (triplet.empty() || this->comm->me != 0) return;
    this->error->warning(
        FLERR, "The three-body entry for " + triplet +
                   " changes when its last two elements are swapped, so the CPU's forces depend on "
                   "the order of its neighbor list. Tessera takes the mean of the two entries. For "
                   "the CPU's choice, put the pair_style command between 'suffix off' and 'suffix "
                   "on'");
  }

 protected:
  virtual AnglePenalty<double> penalty(const typename Cpu::Param& entry) const = 0;

 private:
  // Published files differ by the rounding of their last digits.
  static constexpr double rounding = 1e-5;

  std::string lopsided_triplet() const {
    const auto differ = [](double a, double b) {
      return std::fabs(a - b) > rounding * std::fabs(a + b);
    };
    for (int index = 0; index < this->nparams; ++index) {
      const auto& e = this->params[index];
      const AnglePenalty<double> a = penalty(e);
      const AnglePenalty<double> b = penalty(this->entry(e.ielement, e.kelement, e.jelement));
      if (a.strength == 0 && b.strength == 0) continue;
      if (differ(a.strength, b.strength) || differ(a.best_cosine, b.best_cosine) ||
          differ(a.saturation, b.saturation)) {
        return std::string(this->elements[e.ielement]) + " " + this->elements[e.jelement] + " " +
               this->elements[e.kelement];
      }
    }
    return {};
  }

  AnglePenalty<double> triplet_coefficients(int i, int j, int k) const override {
    const AnglePenalty<double> a = penalty(this->entry(i, j, k));
    const AnglePenalty<double> b = penalty(this->entry(i, k, j));
    return {(a.strength + b.strength) / 2, (a.best_cosine + b.best_cosine) / 2,
            (a.saturation + b.saturation) / 2, 0};
  }
};

struct StillingerWeberPair final : BondAnglePair<LAMMPS_NS::PairSW, StillingerWeber> {
  using BondAnglePair::BondAnglePair;

  // A tolerance in the file pulls the cutoff in from the pole.
  static double cutoff(const Entry& e) { return min(std::sqrt(e.cutsq), e.cut); }

  bool has_triplets() const override { return skip_threebody_flag == 0; }
  double bond_range(int i, int j) const override { return cutoff(entry(i, j, j)); }

  PairCoefficients pair_coefficients(const Entry& e) const override {
    const double attraction = e.biga * e.epsilon;
    return {{{e.sigma, e.cut, cutoff(e), 0}, attraction * e.bigb, e.powerp, attraction, e.powerq},
            {e.sigma_gamma, e.cut, cutoff(e), 0}};
  }

  AnglePenalty<double> penalty(const Entry& e) const override {
    return {e.lambda_epsilon, e.costheta, 0, 0};
  }
};

struct VashishtaPair final : BondAnglePair<LAMMPS_NS::PairVashishta, Vashishta> {
  using BondAnglePair::BondAnglePair;

  double bond_range(int i, int j) const override { return entry(i, j, j).r0; }

  PairCoefficients pair_coefficients(const Entry& e) const override {
    return {{e.cut,
             e.bigh * e.rceta,
             e.eta,
             e.zizj * e.rcinv,
             e.lam1inv,
             e.mbigd * e.rc4inv,
             e.lam4inv,
             e.bigw * e.rc6inv,
             e.c0,
             -e.dvrc,
             {}},
            {e.gamma, e.r0, e.r0, 0}};
  }

  AnglePenalty<double> penalty(const Entry& e) const override {
    return {e.bigb, e.costheta, e.bigc, 0};
  }
};

}  // namespace

void add_three_body_styles(Registry& registry) {
  registry.pair<TersoffPair<LAMMPS_NS::PairTersoff>>("tersoff/gpu");
  registry.pair<TersoffPair<LAMMPS_NS::PairTersoffMOD>>("tersoff/mod/gpu");
  registry.pair<TersoffPair<LAMMPS_NS::PairTersoffZBL>>("tersoff/zbl/gpu");
  registry.pair<StillingerWeberPair>("sw/gpu");
  registry.pair<VashishtaPair>("vashishta/gpu");
}

}  // namespace tessera
