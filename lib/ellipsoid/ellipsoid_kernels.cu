#include "lib/ellipsoid/bodies.h"
#include "lib/ellipsoid/form_kernel.h"
#include "lib/ellipsoid/gay_berne.h"
#include "lib/ellipsoid/re_squared.h"
#include "lib/runtime/narrow.h"

namespace tessera {
namespace {

// A determinant is a length to the sixth power, which a float cannot hold in every unit system. So
// the kernels get a unit near the cutoff: a power of two, which rounds nothing.
double inverse_unit(const EllipsoidParameters& parameters) {
  double cutoff = 0;
  for (const ParticlePair& pair : parameters.pairs) cutoff = max(cutoff, std::fabs(pair.cutoff));
  return cutoff > 0 ? std::ldexp(1.0, -std::ilogb(cutoff)) : 1;
}

std::vector<ParticleType> scaled_types(std::vector<ParticleType> types, double per_length) {
  for (ParticleType& type : types) type.shape = type.shape * per_length;
  return types;
}

std::vector<FormCoefficients<double>> scaled_coefficients(const EllipsoidParameters& parameters,
                                                          double per_length) {
  const auto size = [](Vec3d s) { return (s.x * s.y + s.z * s.z) * std::sqrt(s.x * s.y); };
  const std::vector<ParticleType> types = scaled_types(parameters.types, per_length);
  std::vector<FormCoefficients<double>> table;
  for (const ParticleType& first : types) {
    for (const ParticleType& second : types) {
      const ParticlePair& pair = parameters.pairs[table.size()];
      table.push_back({pair.epsilon, pair.sigma * per_length, square(pair.cutoff * per_length),
                       pair.offset, 2 * size(first.shape) * size(second.shape),
                       square(second.shape.x), second.well.x, 0});
    }
  }
  return table;
}

// Runs gayberne or resquared: builds the bodies, filters the lists, and computes each form's pairs.
template <class Potential>
class EllipsoidKernels final : public PairKernels {
 public:
  using Real = typename Potential::Real;

  EllipsoidKernels(System& system, const EllipsoidParameters& parameters, Potential potential)
      : system_(system),
        potential_(potential),
        types_(static_cast<int>(parameters.types.size())),
        per_length_(inverse_unit(parameters)),
        lists_(system, parameters, Potential::dense_share),
        bodies_(system, scaled_types(parameters.types, per_length_)),
        coefficients_(system, scaled_coefficients(parameters, per_length_)) {}

  bool filters() const override { return true; }

  void reserve(const AtomList& list) override {
    lists_.reserve(list);
    bodies_.reserve();
  }

  void rebuild(Stream& stream, const AtomList& list) override { lists_.rebuild(stream, list); }

  bool takes_large_pairs() const override { return true; }
  void take_large(Stream& stream, const LargePairs& list) override { lists_.append(stream, list); }

  void compute(Stream& stream, const AtomList& /*list*/, const SpecialWeights<double>& weights,
               const Outputs& outputs) const override {
    const bool has_large = system_.slots.ranges().large_cutoffs != nullptr;
    const bool with_remotes =
        lists_.has(Form::ellipsoids) || (has_large && lists_.has(Form::ellipsoid_sphere));
    const bool has_sums =
        VectorSums<Real>::in_planes || with_remotes || lists_.has(Form::ellipsoid_sphere);
    if (has_sums) bodies_.build(stream, with_remotes);
    lists_.filter(stream);
    const FormInputs<Potential> shared{potential_,
                                       types_,
                                       coefficients_.data(),
                                       narrow<SpecialWeights<Real>>(weights),
                                       static_cast<Real>(outputs.scale),
                                       static_cast<Real>(per_length_),
                                       system_.pair_atoms.view<Real>(system_.slots),
                                       system_.slots.view().id,
                                       bodies_.data(),
                                       bodies_.force(),
                                       bodies_.torque(),
                                       outputs,
                                       system_.interrupt.data()};
    compute_form<Form::ellipsoids>(stream, shared);
    compute_form<Form::ellipsoid_sphere>(stream, shared);
    compute_form<Form::spheres>(stream, shared);
    if (has_sums) bodies_.add_sums_to_store(stream, with_remotes);
  }

 private:
  template <Form form>
  void compute_form(Stream& stream, const FormInputs<Potential>& shared) const {
    using Kernel = FormPairs<Potential, form>;
    const FormLists::View list = lists_.in_range(form);
    launch_threads(stream, divide_up(list.capacity, Kernel::pairs_per_thread),
                   Kernel{shared, list});
  }

  System& system_;
  Potential potential_;
  int types_;
  double per_length_;
  FormLists lists_;
  Bodies<Potential> bodies_;
  CoefficientBuffer<FormCoefficients<Real>> coefficients_;
};

}  // namespace

std::unique_ptr<PairKernels> make_gay_berne_kernels(System& system,
                                                    const EllipsoidParameters& parameters,
                                                    const GayBerneSettings& settings) {
  return with_real(system.precision, [&](auto zero) -> std::unique_ptr<PairKernels> {
    using Potential = GayBerne<decltype(zero)>;
    const GayBerne<double> potential{settings.gamma, settings.upsilon, settings.mu};
    return std::make_unique<EllipsoidKernels<Potential>>(system, parameters,
                                                         narrow<Potential>(potential));
  });
}

std::unique_ptr<PairKernels> make_re_squared_kernels(System& system,
                                                     const EllipsoidParameters& parameters) {
  return with_real(system.precision, [&](auto zero) -> std::unique_ptr<PairKernels> {
    using Potential = ReSquared<decltype(zero)>;
    return std::make_unique<EllipsoidKernels<Potential>>(system, parameters, Potential{});
  });
}

}  // namespace tessera
