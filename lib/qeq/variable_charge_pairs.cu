// One tile pass computes the pairs. For the energy, one thread adds one atom's ionization.
#include "lib/qeq/variable_charge_pairs.h"

#include "lib/lambda/tile_pass.h"
#include "lib/pair/potentials/dsf_coulomb.h"
#include "lib/pair/potentials/wolf_coulomb.h"
#include "lib/pair/tile_passes.h"

namespace tessera {
namespace {

template <class Real>
struct Radial {
  Real value, slope;
};

// -exp(-2 s) P(s) / r, where s is the exponent times r and P is a cubic, less a straight line.
template <class Real>
struct SlaterTerm {
  Real cubic[4];
  Radial<Real> at_cutoff;

  TESSERA_HOST_DEVICE Radial<Real> at(Real s, Real decay, Real inverse, Real past_cutoff) const {
    const Real p = cubic[0] + s * (cubic[1] + s * (cubic[2] + s * cubic[3]));
    const Real s_dp = s * (cubic[1] + s * (2 * cubic[2] + 3 * s * cubic[3]));
    return {-decay * p * inverse - at_cutoff.value - at_cutoff.slope * past_cutoff,
            decay * (p * (1 + 2 * s) - s_dp) * square(inverse) - at_cutoff.slope};
  }
};

// What decays with one atom's exponent, in the Coulomb integrals of its cloud with the other's
// core and cloud. Each integral is without its 1 / r.
template <class Real>
struct alignas(16) CloudTerms {
  Real exponent, core_charge, other_core_charge, unused;
  SlaterTerm<Real> with_core, with_cloud;
};

CloudTerms<double> cloud_terms(SlaterAtom own, SlaterAtom other) {
  CloudTerms<double> terms{own.exponent,       own.core_charge,
                           other.core_charge,  0,
                           {{1, 1, 0, 0}, {}}, {{0.5, 11.0 / 16, 3.0 / 8, 1.0 / 12}, {}}};
  if (own.exponent == other.exponent) return terms;
  const double gap = (own.exponent - other.exponent) * (own.exponent + other.exponent);
  const double weight = square(square(other.exponent) / gap);
  terms.with_cloud = {{weight * (1 + 2 * square(own.exponent) / gap), weight, 0, 0}, {}};
  return terms;
}

// The formulas have a Pair for each ordered pair of types. As on the CPU, this one takes no special
// weights.
template <class RealType>
struct Streitz {
  using Real = RealType;
  using Pair = CloudTerms<Real>;

  WolfCoulomb<Real> points;
  Real energy_slope;  // added to theirs
  Real cutoff, inverse_taper_width;

  static TESSERA_DEVICE Radial<Real> cloud(const Pair& c, Distance<Real> r, Real past_cutoff,
                                           Real own, Real other) {
    const Real s = c.exponent * r.value();
    const Real decay = std::exp(-2 * s);
    const Radial<Real> a = c.with_core.at(s, decay, r.inverse, past_cutoff);
    const Radial<Real> b = c.with_cloud.at(s, decay, r.inverse, past_cutoff);
    const Real with_core = own * c.other_core_charge;
    const Real with_cloud = own * other - with_core - other * c.core_charge;
    return {with_core * a.value + with_cloud * b.value, with_core * a.slope + with_cloud * b.slope};
  }

  TESSERA_DEVICE Radial<Real> taper(Real past_cutoff) const {
    if (inverse_taper_width == 0) return {1, 0};
    const Real left = min(-past_cutoff * inverse_taper_width, Real{1});
    const Real x = 1 - left;
    return {left * square(left) * (1 + x * (3 + 6 * x)),
            -30 * square(x * left) * inverse_taper_width};
  }

  TESSERA_DEVICE Interaction<Real> operator()(Distance<Real> r, const Pair* pair,
                                              const Pair* reversed, Real own, Real other,
                                              Real /*weight*/) const {
    const Real past_cutoff = r.value() - cutoff;
    const Radial<Real> a = cloud(load(pair), r, past_cutoff, own, other);
    const Radial<Real> b = cloud(load(reversed), r, past_cutoff, other, own);
    const Radial<Real> fade = taper(past_cutoff);
    const Real clouds = a.value + b.value;
    const Interaction<Real> bare = points(r, {}, own * other, 1);
    return {
        bare.force_over_r - ((a.slope + b.slope) * fade.value + clouds * fade.slope) * r.inverse,
        bare.energy + own * other * energy_slope * past_cutoff + clouds * fade.value};
  }
};

// A damped sum, in which 1 / r gives way to its shielded form.
template <class RealType>
struct Ctip {
  using Real = RealType;
  using Pair = CtipPair<Real>;

  DsfCoulomb<Real> damped;  // with no shifts
  Real cutoff;

  TESSERA_DEVICE Interaction<Real> operator()(Distance<Real> r, const Pair* pair,
                                              const Pair* /*reversed*/, Real own, Real other,
                                              Real weight) const {
    const Pair c = load(pair);
    const Real past_cutoff = r.value() - cutoff;
    const Real shielded = 1 / std::cbrt(r.squared * r.value() + c.shielding_cubed);
    const Interaction<Real> rest = damped(r, {}, 1, weight - 1);
    const Real force =
        square(r.value() * shielded * shielded) - c.force_shift + c.curvature_shift * past_cutoff;
    const Real energy = shielded - c.energy_shift +
                        past_cutoff * (c.force_shift - c.curvature_shift * past_cutoff / 2);
    return Interaction<Real>{rest.force_over_r + force * r.inverse, rest.energy + energy} *
           (own * other);
  }
};

// Gives a formula to TilePass. All charges are times the root of the Coulomb constant.
template <class Formula>
struct ChargePass {
  using Real = typename Formula::Real;
  static constexpr bool has_forces = true;
  static constexpr bool gathers = false;
  static constexpr bool has_close_form = false;

  using Stored = int;
  struct Values {
    Real charge;
    int type;
  };

  Formula formula;
  const int* type;
  const typename Formula::Pair* pairs;
  int types;
  Real charge_unit;
  SpecialWeights<Real> weights;

  TESSERA_DEVICE Stored fetch(int atom) const { return load(type + atom); }
  TESSERA_DEVICE Values values(Stored atom_type, Real charge) const {
    return {charge * charge_unit, atom_type};
  }

  TESSERA_DEVICE PassResult<Real> pair(Real r_squared, PairKind kind, const Values& own,
                                       const Values& other) const {
    const Interaction<Real> result =
        formula(Distance<Real>::from_squared(r_squared), pairs + own.type * types + other.type,
                pairs + other.type * types + own.type, own.charge, other.charge,
                kind == PairKind::plain ? 1 : weights.coulomb[static_cast<unsigned>(kind) % 4]);
    return {result.force_over_r, 0, 0, 0, result.energy, 0};
  }
};

struct AddIonization {
  static constexpr int block_size = 128;

  AtomStore::View atoms;
  const Ionization* types;
  int group_bit;
  Outputs outputs;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = thread.global_index();
    Sums<double> sums{};
    if (atom < atoms.count && (atoms.groups[atom] & group_bit) != 0) {
      const Ionization c = types[atoms.type[atom]];
      const double q = atoms.charge[atom];
      const double excess = q - min(max(q, c.least_charge), c.most_charge);
      sums.coulomb_energy = q * (c.linear + q * c.quadratic) + c.stiffness * square(excess);
      if (outputs.request.atom_energy)
        atomic_add(&outputs.atom_sums[atom].energy, sums.coulomb_energy * outputs.scale);
    }
    add_sums(thread, outputs.accumulator, sums, outputs.scale);
  }
};

// Owns the coefficients of one formula.
template <class Formula>
class VariableChargeKernels final : public TilePasses {
  using Real = typename Formula::Real;

 public:
  template <class Pair>
  VariableChargeKernels(System& system, const VariableCharges& charges, const Formula& formula,
                        const std::vector<Pair>& pairs)
      : system_(system),
        charges_(charges),
        formula_(formula),
        pairs_(system, pairs),
        ionization_(system, charges.ionization) {}

  using TilePasses::compute;
  void reserve_atoms() override {}
  void rebuild_atoms(Stream& /*stream*/) override {}

  void compute(Stream& stream, const TileList& list, const SpecialWeights<double>& weights,
               const Outputs& outputs) const override {
    const AtomStore::View atoms = system_.atoms.view();
    run_pass(stream, list,
             PassFrame<Real>::of(system_, list, {charges_.cutoff, 1}, outputs, nullptr),
             ChargePass<Formula>{formula_, atoms.type, pairs_.data(),
                                 static_cast<int>(charges_.ionization.size()),
                                 static_cast<Real>(std::sqrt(charges_.coulomb_constant)),
                                 narrow<SpecialWeights<Real>>(weights)});
    if (!outputs.request.energy && !outputs.request.atom_energy) return;
    launch_threads(stream, atoms.count,
                   AddIonization{atoms, ionization_.data(), charges_.group_bit, outputs});
  }

 private:
  System& system_;
  VariableCharges charges_;
  Formula formula_;
  CoefficientBuffer<typename Formula::Pair> pairs_;
  CoefficientBuffer<Ionization> ionization_;
};

std::vector<CloudTerms<double>> all_cloud_terms(const VariableCharges& charges,
                                                const StreitzParameters& parameters) {
  std::vector<SlaterAtom> atoms = parameters.atoms;
  for (SlaterAtom& atom : atoms) atom.core_charge *= std::sqrt(charges.coulomb_constant);
  std::vector<CloudTerms<double>> pairs;
  for (const SlaterAtom own : atoms) {
    for (const SlaterAtom other : atoms) pairs.push_back(cloud_terms(own, other));
  }
  if (parameters.sum == StreitzParameters::Sum::ewald) return pairs;
  for (CloudTerms<double>& pair : pairs) {
    const double s = pair.exponent * charges.cutoff;
    for (SlaterTerm<double>* term : {&pair.with_core, &pair.with_cloud})
      term->at_cutoff = term->at(s, std::exp(-2 * s), 1 / charges.cutoff, 0);
  }
  return pairs;
}

}  // namespace

std::unique_ptr<PairKernels> make_streitz_kernels(System& system, const VariableCharges& charges,
                                                  const StreitzParameters& parameters) {
  using Sum = StreitzParameters::Sum;
  WolfCoulomb<double> points(charges.damping, charges.cutoff);
  if (parameters.sum == Sum::ewald) points.energy_shift = points.force_shift = 0;
  const bool tapers = parameters.sum != Sum::ewald && parameters.taper_width > 0;
  return with_real(system.precision, [&](auto zero) -> std::unique_ptr<PairKernels> {
    using Real = decltype(zero);
    const Streitz<Real> formula{
        WolfCoulomb<Real>(points),
        static_cast<Real>(parameters.sum == Sum::shifted_force ? points.force_shift : 0),
        static_cast<Real>(charges.cutoff),
        static_cast<Real>(tapers ? 1 / parameters.taper_width : 0)};
    return std::make_unique<VariableChargeKernels<Streitz<Real>>>(
        system, charges, formula, all_cloud_terms(charges, parameters));
  });
}

std::unique_ptr<PairKernels> make_ctip_kernels(System& system, const VariableCharges& charges,
                                               const std::vector<CtipPair<double>>& pairs) {
  const Ctip<double> formula{{charges.damping, square(charges.cutoff), 0, 0}, charges.cutoff};
  return with_real(system.precision, [&](auto zero) -> std::unique_ptr<PairKernels> {
    using Formula = Ctip<decltype(zero)>;
    return std::make_unique<VariableChargeKernels<Formula>>(system, charges,
                                                            narrow<Formula>(formula), pairs);
  });
}

}  // namespace tessera
