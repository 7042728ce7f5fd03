#pragma once

#include "lib/pair/atom_kernel.h"
#include "lib/pair/large_kernel.h"
#include "lib/pair/stand_in_kernels.h"
#include "lib/pair/tile_kernel.h"
#include "lib/runtime/narrow.h"

namespace tessera {

// Set for each potential by lib/pair/CMakeLists.txt.
template <template <class> class Vdw, template <class> class Coulomb>
inline constexpr bool has_tile_kernels = false;

template <class Potential>
struct PotentialPairs {
  using Real = typename Potential::Real;

  Potential potential;
  PairAtoms::View<Real> slots;

  TESSERA_DEVICE LaneTotals<Real> operator()(SlotPair pair) const {
    const PairAtom<Real> first = load(slots.atoms + pair.first);
    const PairAtom<Real> second = load(slots.atoms + pair.second.slot());
    const Vec3<Real> d = first.relative_to(second, slots.resolution);
    const PairResult<Real> result = potential.of_kind(
        pair.second.kind(), norm_sq(d), load(&slots.info[pair.first].type) * potential.types,
        load(&slots.info[pair.second.slot()].type),
        first.charge * potential.coulomb_constant * second.charge);
    const Vec3<Real> force = d * result.force_over_r;
    return {force, {result.vdw_energy, result.coulomb_energy, outer(d, force)}};
  }
};

// The kernels of a style made of a van der Waals and a Coulomb evaluator, for every kind of list.
template <class Real, template <class> class Vdw, template <class> class Coulomb>
class PotentialKernels final : public PairKernels, public TileKernels, public StandInKernels {
 public:
  PotentialKernels(System& system, const PotentialParameters<Vdw, Coulomb>& parameters)
      : system_(system),
        vdw_coefficients_(system, parameters.vdw_coefficients),
        coulomb_coefficients_(system, parameters.coulomb_coefficients),
        view_{parameters.types,
              static_cast<Real>(parameters.coulomb_constant),
              narrow<Vdw<Real>>(parameters.vdw),
              narrow<Coulomb<Real>>(parameters.coulomb),
              vdw_coefficients_.data(),
              coulomb_coefficients_.data(),
              {},
              0,
              0,
              0} {}

  const TileKernels* on_tiles() const override {
    return has_tile_kernels<Vdw, Coulomb> ? this : nullptr;
  }

  void compute(Stream& stream, const TileList& list, const SpecialWeights<double>& weights,
               const Outputs& outputs) const override {
    compute(stream, list.view(), list.work_capacity(), {}, weights, outputs);
  }

  void compute(Stream& stream, const AtomList& list, const SpecialWeights<double>& weights,
               const Outputs& outputs) const override {
    compute(stream, list, {}, weights, outputs);
  }

  void compute(Stream& stream, const TileList::View& list, int pieces, StandIns stand_ins,
               const SpecialWeights<double>& weights, const Outputs& outputs) const override {
    if constexpr (has_tile_kernels<Vdw, Coulomb>) {
      // Only the kernels that tally energy apply the scale.
      Request variant = outputs.request;
      variant.energy |= outputs.scale != 1;
      with_tally<mixed ? TallyLevel::none : TallyLevel::virial>(variant, [&](auto tally) {
        launch(stream, pieces,
               TilePairs<View, decltype(tally)::value>{
                   view(weights, outputs), list, slots(stand_ins), forces(stand_ins), outputs});
      });
    }
  }

  void compute(Stream& stream, const AtomList& list, StandIns stand_ins,
               const SpecialWeights<double>& weights, const Outputs& outputs) const override {
    const int atoms = system_.atoms.count();
    with_tally<mixed ? TallyLevel::none : TallyLevel::energy>(outputs.request, [&](auto tally) {
      launch_threads(stream, std::int64_t{atoms} * list.view().lanes(),
                     AtomPairs<View, decltype(tally)::value>{
                         atoms, system_.atoms.has_weighted_pairs(), view(weights, outputs),
                         list.view(), slots(stand_ins), forces(stand_ins), outputs});
    });
  }

  bool takes_large_pairs() const override { return true; }

  void compute_large(Stream& stream, const LargePairs& list, const SpecialWeights<double>& weights,
                     const Outputs& outputs) const override {
    compute_large_pairs<Real>(stream, system_, list,
                              PotentialPairs<View>{view(weights, outputs), slots()}, outputs);
  }

 private:
  using View = PotentialView<Real, Vdw, Coulomb>;
  static constexpr bool mixed = std::is_same_v<Real, float>;

  // Calls `launch` with the first tally level, from `least` on, that covers the request. Each level
  // is a kernel to compile, so double starts at a higher one.
  template <TallyLevel least, class Launch>
  static void with_tally(Request request, Launch launch) {
    if (tally_for(request) <= least) return launch(std::integral_constant<TallyLevel, least>{});
    if constexpr (least != TallyLevel::per_atom) {
      with_tally<static_cast<TallyLevel>(static_cast<int>(least) + 1)>(request, launch);
    }
  }

  PairAtoms::View<Real> slots(StandIns stand_ins = {}) const {
    PairAtoms::View<Real> view = system_.pair_atoms.view<Real>(system_.slots);
    if (stand_ins.slots != nullptr) view.atoms = stand_ins.slots->data<Real>();
    return view;
  }

  Vec4<Real>* forces(StandIns stand_ins) const {
    return stand_ins.forces != nullptr ? stand_ins.forces->data<Real>()
                                       : system_.atoms.force<Real>();
  }

  View view(const SpecialWeights<double>& weights, const Outputs& outputs) const {
    const double period = slots().resolution * 0x1p32;
    View view = view_;
    view.weights = narrow<SpecialWeights<Real>>(weights);
    view.far = static_cast<Real>(period);
    view.closest = static_cast<Real>(mixed ? 1e-7 * period : 0);
    view.force_scale = static_cast<Real>(outputs.scale);
    return view;
  }

  System& system_;
  CoefficientBuffer<typename View::VdwCoefficients> vdw_coefficients_;
  CoefficientBuffer<typename View::CoulombCoefficients> coulomb_coefficients_;
  View view_;  // view() fills in what can change between launches
};

template <template <class> class Vdw, template <class> class Coulomb>
std::unique_ptr<PairKernels> make_pair_kernels(
    System& system, const PotentialParameters<Vdw, Coulomb>& parameters) {
  return with_real(system.precision, [&](auto zero) -> std::unique_ptr<PairKernels> {
    return std::make_unique<PotentialKernels<decltype(zero), Vdw, Coulomb>>(system, parameters);
  });
}

}  // namespace tessera
