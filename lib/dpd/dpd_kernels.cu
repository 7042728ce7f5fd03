#include "lib/dpd/dpd_pairs.h"
#include "lib/runtime/narrow.h"

namespace tessera {

namespace {

// Runs a DPD style: refreshes the slots' velocities and random words, then computes the pairs.
template <class Real, bool charged>
class DpdKernels final : public PairKernels {
 public:
  DpdKernels(System& system, const DpdParameters& parameters, SlotMotions& motions)
      : system_(system),
        motions_(motions),
        types_(parameters.types),
        coulomb_constant_(static_cast<Real>(parameters.coulomb_constant)),
        coulomb_(parameters.coulomb.value_or(SlaterCoulomb<double>(1, 0, 1))),
        coefficients_(system.device, "pair coefficients"),
        coulomb_cutoffs_sq_(system.device, "pair coefficients") {
    std::vector<DpdCoefficients<Real>> coefficients;
    std::vector<Real> coulomb_cutoffs_sq;
    for (const DpdTypePair& pair : parameters.pairs) {
      // A cutoff of zero switches a pair of types off.
      DpdCoefficients<double> exact{0, 0, 0, 1};
      if (pair.cutoff > 0) exact = {pair.repulsion, pair.friction, pair.noise, 1 / pair.cutoff};
      coefficients.push_back(narrow<DpdCoefficients<Real>>(exact));
      coulomb_cutoffs_sq.push_back(static_cast<Real>(pair.coulomb_cutoff_sq));
      reach_ = max(reach_, pair.cutoff);
    }
    first_ = coefficients.front();
    coefficients_.upload(system.stream, coefficients);
    if (charged) coulomb_cutoffs_sq_.upload(system.stream, coulomb_cutoffs_sq);
  }

  void reserve(const AtomList& /*list*/) override { motions_.reserve(); }

  void compute(Stream& stream, const AtomList& list, const SpecialWeights<double>& weights,
               const Outputs& outputs) const override {
    motions_.refresh(stream, outputs.part, reach_);
    with_tallies<Real>(outputs.request, [&](auto tallies) {
      launch_threads(stream, std::int64_t{system_.atoms.count()} * list.view().lanes(),
                     pairs<decltype(tallies)::value>(list.view(), weights, outputs));
    });
  }

  bool takes_large_pairs() const override { return true; }

  void compute_large(Stream& stream, const LargePairs& list, const SpecialWeights<double>& weights,
                     const Outputs& outputs) const override {
    compute_large_pairs<Real>(stream, system_, list, pairs<true>({}, weights, outputs), outputs);
  }

 private:
  template <bool tallies>
  DpdPairs<Real, charged, tallies> pairs(const AtomList::View& list,
                                         const SpecialWeights<double>& weights,
                                         const Outputs& outputs) const {
    return {system_.atoms.count(),
            system_.atoms.has_weighted_pairs(),
            potential(weights),
            list,
            system_.pair_atoms.view<Real>(system_.slots),
            motions_.of_slots<Real>(),
            motions_.noise_scale(),
            system_.atoms.force<Real>(),
            outputs};
  }

  DpdPotential<Real> potential(const SpecialWeights<double>& special) const {
    // The square root keeps the noise in balance with the friction.
    DpdWeights<double> weights{special, {}};
    for (int kind = 0; kind < 4; ++kind) weights.noise[kind] = std::sqrt(special.vdw[kind]);
    return {types_,
            static_cast<Real>(square(reach_)),
            first_,
            coefficients_.data(),
            narrow<DpdWeights<Real>>(weights),
            coulomb_constant_,
            coulomb_,
            coulomb_cutoffs_sq_.data()};
  }

  System& system_;
  SlotMotions& motions_;
  int types_;
  double reach_ = 0;
  Real coulomb_constant_;
  SlaterCoulomb<Real> coulomb_;
  DpdCoefficients<Real> first_{};
  Buffer<DpdCoefficients<Real>> coefficients_;
  Buffer<Real> coulomb_cutoffs_sq_;
};

}  // namespace

std::unique_ptr<PairKernels> make_dpd_kernels(System& system, const DpdParameters& parameters,
                                              SlotMotions& motions) {
  return with_real(system.precision, [&](auto zero) -> std::unique_ptr<PairKernels> {
    using Real = decltype(zero);
    if (parameters.coulomb) {
      return std::make_unique<DpdKernels<Real, true>>(system, parameters, motions);
    }
    return std::make_unique<DpdKernels<Real, false>>(system, parameters, motions);
  });
}

}  // namespace tessera
