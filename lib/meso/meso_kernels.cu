#include "lib/meso/meso_kernels.h"

#include "lib/meso/density_sum.h"
#include "lib/meso/dpd_variants.h"
#include "lib/meso/meso_pairs.h"
#include "lib/meso/sph.h"
#include "lib/pair/remote_values.h"

namespace tessera {
namespace {

// Runs a mesoscale style: makes the atoms' sites, sends them to the remote atoms, and computes the
// pairs. It owns the coefficients and the sites.
template <class Real, template <class> class EvaluatorOf>
class MesoKernels final : public PairKernels {
  using Evaluator = EvaluatorOf<Real>;
  using Site = typename Evaluator::Site;
  static constexpr bool has_sites = !std::is_empty_v<Site>;
  static constexpr bool writes_fluid = Evaluator::sets_density ||
                                       Evaluator::fields.has(field::heating) ||
                                       Evaluator::fields.has(field::density_rate);

 public:
  MesoKernels(System& system, const MesoParameters<EvaluatorOf>& parameters,
              const MesoSettings& settings)
      : system_(system),
        settings_(settings),
        types_(static_cast<int>(parameters.materials.size())),
        materials_(system, parameters.materials),
        coefficients_(system, parameters.coefficients),
        sites_(system.device, "fluid state"),
        large_sums_(system) {
    for (const auto& pair : parameters.coefficients) reach_sq_ = max(reach_sq_, pair.cutoff_sq);
  }

  void reserve(const AtomList& /*list*/) override {
    if (has_sites) sites_.reserve(system_.atoms.with_remotes());
    if (Evaluator::has_noise) settings_.motions->reserve();
    large_sums_.reserve();
  }

  // All pairs wait for the halo, since a site may need a density that has needed it.
  void compute(Stream& stream, const AtomList& list, const SpecialWeights<double>& weights,
               const Outputs& outputs) const override {
    if (outputs.part == Part::interior || settings_.interval == 0) return;
    const AtomStore::View atoms = system_.atoms.view();
    if constexpr (has_sites) {
      const FluidAtoms fluid = FluidAtoms::of(system_.atoms);
      for_each(stream, atoms.count,
               MakeSites<Evaluator>{atoms, fluid, materials_.data(), sites_.data()});
      send_to_remotes(stream, system_, system_.halo.position_route(), sites_.data());
    }
    if constexpr (Evaluator::has_noise)
      settings_.motions->refresh(stream, Part::whole, std::sqrt(reach_sq_));
    with_tallies<Real>(outputs.request, [&](auto tallies) {
      launch_threads(
          stream, std::int64_t{atoms.count} * list.view().lanes(),
          pairs<(Evaluator::pushes && decltype(tallies)::value)>(list.view(), weights, outputs));
    });
  }

  bool takes_large_pairs() const override { return true; }

  // A density is complete after this, and so before the next sub-style makes its sites.
  void compute_large(Stream& stream, const LargePairs& list, const SpecialWeights<double>& weights,
                     const Outputs& outputs) const override {
    if (settings_.interval == 0) return;
    const auto large_pairs = pairs<Evaluator::pushes>({}, weights, outputs);
    if constexpr (writes_fluid) {
      const Vec4<Real>* sums =
          large_sums_.template sum<LargeMesoPairs<Real, Evaluator>>(stream, list, large_pairs);
      if (outputs.request.discards_forces) return;
      for_each(stream, system_.atoms.count(), AddLargeSums<Real, Evaluator>{large_pairs, sums});
    } else {
      compute_large_pairs<Real>(stream, system_, list, large_pairs, outputs);
    }
  }

 private:
  template <bool tallies>
  MesoPairs<Real, Evaluator, tallies> pairs(const AtomList::View& list,
                                            const SpecialWeights<double>& weights,
                                            const Outputs& outputs) const {
    const SlotMotions* motions = settings_.motions;
    return {system_.atoms.view(),
            FluidAtoms::of(system_.atoms),
            types_,
            static_cast<Real>(reach_sq_),
            materials_.data(),
            coefficients_.data(),
            narrow<SpecialWeights<Real>>(weights),
            list,
            system_.pair_atoms.view<Real>(system_.slots),
            sites_.data(),
            Evaluator::has_noise ? motions->of_slots<Real>() : nullptr,
            Evaluator::has_noise ? motions->noise_scale() : nullptr,
            system_.step_log.data(),
            settings_.groups,
            settings_.interval,
            system_.atoms.force<Real>(),
            outputs};
  }

  System& system_;
  const MesoSettings& settings_;
  int types_;
  double reach_sq_ = 0;
  CoefficientBuffer<typename Evaluator::Material> materials_;
  CoefficientBuffer<typename Evaluator::Coefficients> coefficients_;
  Buffer<Site> sites_;
  LargeSums<Real> large_sums_;
};

}  // namespace

template <template <class> class Evaluator>
std::unique_ptr<PairKernels> make_meso_kernels(System& system,
                                               const MesoParameters<Evaluator>& parameters,
                                               const MesoSettings& settings) {
  return with_real(system.precision, [&](auto zero) -> std::unique_ptr<PairKernels> {
    return std::make_unique<MesoKernels<decltype(zero), Evaluator>>(system, parameters, settings);
  });
}

template std::unique_ptr<PairKernels> make_meso_kernels(System&, const MesoParameters<DensitySum>&,
                                                        const MesoSettings&);
template std::unique_ptr<PairKernels> make_meso_kernels(System&,
                                                        const MesoParameters<MonaghanFlow>&,
                                                        const MesoSettings&);
template std::unique_ptr<PairKernels> make_meso_kernels(System&, const MesoParameters<MorrisFlow>&,
                                                        const MesoSettings&);
template std::unique_ptr<PairKernels> make_meso_kernels(System&,
                                                        const MesoParameters<HeatConduction>&,
                                                        const MesoSettings&);
template std::unique_ptr<PairKernels> make_meso_kernels(System&, const MesoParameters<ExtendedDpd>&,
                                                        const MesoSettings&);
template std::unique_ptr<PairKernels> make_meso_kernels(System&, const MesoParameters<ManyBodyDpd>&,
                                                        const MesoSettings&);
template std::unique_ptr<PairKernels> make_meso_kernels(System&, const MesoParameters<EnergyDpd>&,
                                                        const MesoSettings&);

}  // namespace tessera
