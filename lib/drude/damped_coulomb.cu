// One thread gives one atom its induced charge, and one tile pass computes the pairs.
#include "lib/drude/damped_coulomb.h"

#include <limits>

#include "lib/lambda/tile_pass.h"
#include "lib/pair/potentials/core_shell.h"
#include "lib/pair/remote_values.h"
#include "lib/pair/tile_passes.h"

namespace tessera {
namespace {

template <class Real>
struct InduceCharges {
  AtomStore::View atoms;
  const DrudeLink* links;
  InducedCharge<Real>* induced;

  TESSERA_DEVICE void operator()(int atom) const {
    const DrudeLink link = load(links + atom);
    const int drude = link.drude(atom);
    const auto charge = static_cast<Real>(load(atoms.charge + drude));
    const InducedCharge<Real> of_member{drude == atom ? charge : -charge, load(atoms.id + drude)};
    induced[atom] = link.role != DrudeRole::none ? of_member : InducedCharge<Real>{};
  }
};

// Thole's screened term of two charges, less the part `weight` of the bare one that another term
// has counted.
template <class Real>
TESSERA_DEVICE Interaction<Real> thole(Distance<Real> r, Real rate, Real weight, Real charges) {
  const Real s = rate * r.value();
  const Real decay = std::exp(-s);
  const Real bare = charges * r.inverse;
  return {bare * ((1 - weight) - decay * (1 + s * (1 + s / 2))) * r.inverse_squared,
          bare * ((1 - weight) - decay * (1 + s / 2))};
}

// The formulas for TilePass.
template <class RealType, template <class> class Pair>
struct DampingPass {
  using Real = RealType;
  static constexpr bool has_forces = true;
  static constexpr bool gathers = false;
  static constexpr bool has_close_form = false;

  struct Stored {
    InducedCharge<Real> induced;
    int type;
  };
  struct Values {
    Real charge, induced;
    int dipole, type;
  };

  const InducedCharge<Real>* induced;
  const int* type;
  const Pair<Real>* pairs;
  int types;
  Real coulomb_constant;
  Real image_sq;    // of a distance beyond which an atom's partner is a periodic image of it
  Real closest_sq;  // keeps 1 / r finite for a Drude particle on its core
  SpecialWeights<Real> weights;
  EwaldCoulomb<Real> ewald;

  TESSERA_DEVICE Stored fetch(int atom) const { return {load(induced + atom), load(type + atom)}; }
  TESSERA_DEVICE Values values(const Stored& atom, Real charge) const {
    return {charge, atom.induced.charge, atom.induced.dipole, atom.type};
  }

  // One pair, as the formulas see it.
  struct Terms {
    Distance<Real> r;
    Real vdw_weight, weight;
    const Values &own, &other;
    bool damped;  // false within a dipole
  };

  static TESSERA_DEVICE PassResult<Real> result(Interaction<Real> electric,
                                                Interaction<Real> dispersion = {}) {
    return {electric.force_over_r + dispersion.force_over_r,
            0,
            0,
            dispersion.energy,
            electric.energy,
            0};
  }
  TESSERA_DEVICE Real product(Real first, Real second) const {
    return coulomb_constant * first * second;
  }

  TESSERA_DEVICE PassResult<Real> formula(const TholePair<Real>& c, const Terms& p) const {
    return result(thole(p.r, c.rate, p.weight, c.scale * product(p.own.induced, p.other.induced))
                      .only_if(p.damped && p.r.squared < c.cutoff_sq));
  }

  // Tang and Toennies's damping acts between each atom's induced charge and the other's permanent.
  TESSERA_DEVICE PassResult<Real> formula(const TangToenniesPair<Real>& c, const Terms& p) const {
    const Real charges = product(p.own.charge - p.own.induced, p.other.induced) +
                         product(p.other.charge - p.other.induced, p.own.induced);
    const Real x = c.rate * p.r.value();
    Real term = x;
    Real series = 1 + x;
    const auto order = static_cast<int>(c.order);
#pragma unroll 1
    for (int k = 2; k <= order; ++k) {
      term *= x * reciprocal(static_cast<Real>(k));
      series += term;
    }
    const Real removed = -c.scale * p.weight * charges * p.r.inverse * std::exp(-x);
    const Interaction<Real> full{removed * (series + x * term) * p.r.inverse_squared,
                                 removed * series};
    return result(full.only_if(p.damped && p.r.squared < c.cutoff_sq));
  }

  TESSERA_DEVICE PassResult<Real> formula(const LennardJonesTholePair<Real>& c,
                                          const Terms& p) const {
    const Real charges = product(p.own.charge, p.other.charge);
    Distance<Real> r = p.r;
    Interaction<Real> electric = ewald(r, {}, charges, p.weight);
    if constexpr (std::is_same_v<Real, double>) {
      // On the CPU the margin enters every term's 1 / r^2.
      if (is_untabulated(ewald, r.squared)) {
        electric = shell_series(ewald.g_ewald, r.squared, shell_margin, p.weight) * charges;
        r.inverse_squared = reciprocal(r.squared + square(shell_margin));
      }
    }
    const Interaction<Real> damping =
        thole(r, c.rate, p.weight, product(p.own.induced, p.other.induced))
            .only_if(p.damped && r.squared < ewald.cutoff_sq);
    Interaction<Real> dispersion = LennardJones<Real>{}(r, c.dispersion);
    if (p.vdw_weight != 1) dispersion = (dispersion * p.vdw_weight).only_if(p.vdw_weight != 0);
    return result({electric.force_over_r + damping.force_over_r, electric.energy + damping.energy},
                  dispersion);
  }

  TESSERA_DEVICE PassResult<Real> pair(Real r_squared, PairKind kind, const Values& own,
                                       const Values& other) const {
    const bool plain = kind == PairKind::plain;
    const unsigned level = static_cast<unsigned>(kind) % 4;
    // Not max(), which would hide a NaN.
    const Real kept = !plain && r_squared < closest_sq ? closest_sq : r_squared;
    const Real apart = std::is_same_v<Real, double> ? r_squared + closest_sq : kept;
    return formula(load(pairs + static_cast<unsigned>(other.type * types + own.type)),
                   {Distance<Real>::from_squared(apart), plain ? 1 : weights.vdw[level],
                    plain ? 1 : weights.coulomb[level], own, other,
                    own.dipole != other.dipole || r_squared > image_sq});
  }
};

double half_of_shortest_period(const Box& box) {
  double shortest = std::numeric_limits<double>::infinity();
  for (int axis = 0; axis < 3; ++axis) {
    if (box.periodic[axis] != 0) shortest = min(shortest, box.cell.diagonal()[axis]);
  }
  return shortest / 2;
}

// Owns the coefficients. It induces the charges at each evaluation, since they may change without a
// rebuild.
template <class Real, template <class> class Pair>
class DampingKernels final : public TilePasses {
 public:
  DampingKernels(System& system, InducedCharges& induced, const DampingParameters<Pair>& parameters)
      : system_(system),
        induced_(induced),
        cutoff_(parameters.cutoff),
        coulomb_constant_(static_cast<Real>(parameters.coulomb_constant)),
        types_(parameters.types),
        ewald_(parameters.ewald),
        pairs_(system, parameters.pairs) {}

  using TilePasses::compute;
  void reserve_atoms() override {
    induced_.pairs.reserve();
    induced_.values.reserve(system_.atoms.with_remotes());
  }
  void rebuild_atoms(Stream& stream) override { induced_.pairs.rebuild(stream); }

  void compute(Stream& stream, const TileList& list, const SpecialWeights<double>& weights,
               const Outputs& outputs) const override {
    const AtomStore::View atoms = system_.atoms.view();
    InducedCharge<Real>* values = induced_.values.template data<Real>();
    for_each(stream, atoms.count, InduceCharges<Real>{atoms, induced_.pairs.links(), values});
    send_to_remotes(stream, system_, system_.halo.force_route(), values);
    // The CPU's constant suits only lengths near 1.
    const double closest_sq =
        std::is_same_v<Real, float> ? square(1e-6 * cutoff_) : min(1e-20, square(1e-10 * cutoff_));
    const double image_sq = square(half_of_shortest_period(system_.atoms.host_box()));
    run_pass(stream, list, PassFrame<Real>::of(system_, list, {cutoff_, 1}, outputs, nullptr),
             DampingPass<Real, Pair>{values, atoms.type, pairs_.data(), types_, coulomb_constant_,
                                     static_cast<Real>(image_sq), static_cast<Real>(closest_sq),
                                     narrow<SpecialWeights<Real>>(weights), ewald_});
  }

 private:
  System& system_;
  InducedCharges& induced_;
  double cutoff_;
  Real coulomb_constant_;
  int types_;
  EwaldCoulomb<Real> ewald_;
  CoefficientBuffer<Pair<Real>> pairs_;
};

}  // namespace

template <template <class> class Pair>
std::unique_ptr<PairKernels> make_damping_kernels(System& system, InducedCharges& induced,
                                                  const DampingParameters<Pair>& parameters) {
  return with_real(system.precision, [&](auto zero) -> std::unique_ptr<PairKernels> {
    return std::make_unique<DampingKernels<decltype(zero), Pair>>(system, induced, parameters);
  });
}

template std::unique_ptr<PairKernels> make_damping_kernels(System&, InducedCharges&,
                                                           const DampingParameters<TholePair>&);
template std::unique_ptr<PairKernels> make_damping_kernels(
    System&, InducedCharges&, const DampingParameters<TangToenniesPair>&);
template std::unique_ptr<PairKernels> make_damping_kernels(
    System&, InducedCharges&, const DampingParameters<LennardJonesTholePair>&);

}  // namespace tessera
