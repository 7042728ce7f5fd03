#include "lib/lambda/soft_core.h"

#include <limits>

#include "lib/lambda/tile_pass.h"
#include "lib/runtime/narrow.h"

namespace tessera {

namespace {

template <class Real>
struct alignas(4 * sizeof(Real)) SoftCoreCoefficients {
  Real four_epsilon;
  Real per_sigma_sq;
  Real cutoff_sq;
  Real cutoff_sixth;  // over sigma; infinite for no shift
};

template <class Real>
struct SoftCoreSettings {
  Real alpha;
  Real coulomb_constant;
  Real coulomb_cutoff_sq;
  // The reaction field adds curvature * r^2 - depth to 1 / r.
  Real curvature, depth;
};

// The formulas for TilePass: soft-core Lennard-Jones at the pair's smaller lambda, and Coulomb.
template <class RealType>
struct SoftCorePass {
  using Real = RealType;
  static constexpr bool has_forces = true;
  static constexpr bool gathers = false;
  static constexpr bool has_close_form = false;

  struct Stored {
    PairParameters<Real> parameters;
    int type;
  };
  struct Values {
    Real charge, lambda;
    int type;
    Real varies;
  };

  const PairParameters<Real>* parameters;
  const int* type;
  int types;
  const SoftCoreCoefficients<Real>* coefficients;
  SoftCoreSettings<Real> settings;
  SpecialWeights<Real> weights;

  TESSERA_DEVICE Stored fetch(int atom) const {
    return {load(parameters + atom), load(type + atom)};
  }
  TESSERA_DEVICE Values values(const Stored& atom, Real charge) const {
    return {charge, atom.parameters.lambda, atom.type, atom.parameters.varies};
  }

  // `softness` is 1 / (alpha (1 - lambda) + (r / sigma)^6).
  static TESSERA_DEVICE Real shape(Real softness) { return softness * (softness - 1); }
  static TESSERA_DEVICE Real steepness(Real softness) {
    return square(softness) * (2 * softness - 1);
  }

  TESSERA_DEVICE PassResult<Real> dispersion(Real r_squared, Real weight, const Values& own,
                                             const Values& other) const {
    const SoftCoreCoefficients<Real> c =
        load(coefficients + static_cast<unsigned>(other.type * types + own.type));
    const Real lambda = min(own.lambda, other.lambda);
    const Real core = settings.alpha - settings.alpha * lambda;
    const Real ratio_sq = r_squared * c.per_sigma_sq;
    const Real at_r = reciprocal(core + square(ratio_sq) * ratio_sq);
    const Real at_cutoff = reciprocal(core + c.cutoff_sixth);
    const Real strength = weight * c.four_epsilon;
    const Real full_energy = strength * (shape(at_r) - shape(at_cutoff));
    const Real through_core =
        strength * lambda * settings.alpha * (steepness(at_r) - steepness(at_cutoff));
    // Between equal lambdas the derivative is one-sided: from below, except at 0.
    const Real tied = lambda > 0 ? max(own.varies, other.varies) : min(own.varies, other.varies);
    const Real of_smaller = own.lambda < other.lambda ? +own.varies : +other.varies;
    const Real varies = own.lambda == other.lambda ? tied : of_smaller;
    PassResult<Real> result{};
    result.force_over_r =
        6 * steepness(at_r) * square(ratio_sq) * c.per_sigma_sq * lambda * strength;
    result.energy = lambda * full_energy;
    result.lambda_slope = varies * (full_energy + through_core);
    return select(r_squared < c.cutoff_sq && weight != 0, result, {});
  }

  TESSERA_DEVICE PassResult<Real> pair(Real r_squared, PairKind kind, const Values& own,
                                       const Values& other) const {
    const bool plain = kind == PairKind::plain;
    const unsigned level = static_cast<unsigned>(kind) % 4;
    PassResult<Real> result = dispersion(r_squared, plain ? 1 : weights.vdw[level], own, other);

    Real charges = settings.coulomb_constant * other.charge * own.charge;
    const Real weight = plain ? 1 : weights.coulomb[level];
    charges *= weight;
    if (r_squared >= settings.coulomb_cutoff_sq) charges = 0;
    // Uncharged atoms may lie on top of each other.
    const Real inverse = inverse_sqrt(max(r_squared, Real{1e-20F}));
    const Real curvature = weight == 1 ? settings.curvature : 0;
    result.force_over_r += charges * (square(inverse) * inverse - 2 * curvature);
    result.coulomb_energy =
        charges * (inverse + curvature * r_squared - (weight == 1 ? settings.depth : 0));
    return result;
  }
};

SoftCoreSettings<double> settings_of(const SoftCoreParameters& parameters) {
  const double unit = parameters.range.length_unit;
  const double cutoff = parameters.coulomb_cutoff / unit;
  SoftCoreSettings<double> settings{parameters.alpha, parameters.coulomb_constant / unit,
                                    square(cutoff), 0, 0};
  if (const double solvent = parameters.solvent_dielectric; solvent > 0) {
    settings.curvature = (solvent - 1) / ((2 * solvent + 1) * square(cutoff) * cutoff);
    settings.depth = 1 / cutoff + settings.curvature * square(cutoff);
  }
  return settings;
}

std::vector<SoftCoreCoefficients<double>> coefficients_of(const SoftCoreParameters& parameters) {
  const double unit = parameters.range.length_unit;
  std::vector<SoftCoreCoefficients<double>> table;
  for (const auto& [epsilon, sigma, cutoff] : parameters.pairs) {
    const double sixth =
        parameters.shifted ? std::pow(cutoff / sigma, 6) : std::numeric_limits<double>::infinity();
    table.push_back(epsilon == 0 || sigma == 0
                        ? SoftCoreCoefficients<double>{}
                        : SoftCoreCoefficients<double>{4 * epsilon, square(unit / sigma),
                                                       square(cutoff / unit), sixth});
  }
  return table;
}

// Owns the soft core's coefficients, and runs it as one tile pass.
template <class Real>
class SoftCoreKernels final : public TilePasses {
 public:
  SoftCoreKernels(System& system, LambdaAtoms& atoms, const SoftCoreParameters& parameters)
      : system_(system),
        atoms_(atoms),
        range_(parameters.range),
        types_(parameters.types),
        settings_(narrow<SoftCoreSettings<Real>>(settings_of(parameters))),
        coefficients_(system, coefficients_of(parameters)) {}

  using TilePasses::compute;
  void reserve_atoms() override { atoms_.reserve(); }
  void rebuild_atoms(Stream& stream) override { atoms_.rebuild(stream); }

  void compute(Stream& stream, const TileList& list, const SpecialWeights<double>& weights,
               const Outputs& outputs) const override {
    double* lambda_slope = atoms_.begin(stream, outputs.request);
    run_pass(
        stream, list, PassFrame<Real>::of(system_, list, range_, outputs, lambda_slope),
        SoftCorePass<Real>{atoms_.for_pairs<Real>(), system_.atoms.view().type, types_,
                           coefficients_.data(), settings_, narrow<SpecialWeights<Real>>(weights)});
  }

 private:
  System& system_;
  LambdaAtoms& atoms_;
  PairRange range_;
  int types_;
  SoftCoreSettings<Real> settings_;
  CoefficientBuffer<SoftCoreCoefficients<Real>> coefficients_;
};

}  // namespace

std::unique_ptr<PairKernels> make_soft_core_kernels(System& system, LambdaAtoms& atoms,
                                                    const SoftCoreParameters& parameters) {
  return with_real(system.precision, [&](auto zero) -> std::unique_ptr<PairKernels> {
    return std::make_unique<SoftCoreKernels<decltype(zero)>>(system, atoms, parameters);
  });
}

}  // namespace tessera
