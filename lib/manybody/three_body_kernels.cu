#include "lib/manybody/bond_filter.h"
#include "lib/manybody/bond_kernel.h"
#include "lib/manybody/stillinger_weber.h"
#include "lib/manybody/tersoff.h"
#include "lib/manybody/vashishta.h"
#include "lib/runtime/narrow.h"

namespace tessera {
namespace {

template <template <class> class Potential>
bool has_symmetric_pairs(const ThreeBodyParameters<Potential>& parameters) {
  const auto numbers = [&](int i, int j) {
    const auto& two_body = parameters.pairs[i * parameters.elements + j].two_body;
    return bit_cast<std::array<double, sizeof(two_body) / sizeof(double)>>(two_body);
  };
  for (int i = 0; i < parameters.elements; ++i) {
    for (int j = 0; j < i; ++j) {
      if (numbers(i, j) != numbers(j, i)) return false;
    }
  }
  return true;
}

// Runs FindBonds and then BondForces, and owns their coefficients and the bond list.
template <class Real, template <class> class Potential>
class ThreeBodyKernels final : public PairKernels {
 public:
  ThreeBodyKernels(System& system, const ThreeBodyParameters<Potential>& parameters)
      : system_(system),
        potential_(narrow<Potential<Real>>(parameters.potential)),
        elements_(parameters.elements),
        has_triplets_(parameters.has_triplets),
        symmetric_(has_symmetric_pairs(parameters)),
        element_of_type_(system, parameters.element_of_type),
        ranges_sq_(system.device, "pair coefficients"),
        pairs_(system, parameters.pairs),
        triplets_(system, parameters.triplets),
        bond_slots_(system.device, "three-body lists"),
        bond_counts_(system.device, "three-body lists"),
        by_zeta_(system.device, "three-body lists") {
    std::vector<Real> ranges_sq;
    ranges_sq.reserve(parameters.bond_ranges.size());
    for (const double range : parameters.bond_ranges) ranges_sq.push_back(square(range));
    ranges_sq_.upload(system.stream, ranges_sq);
  }

  bool filters() const override { return true; }

  // With room for every listed neighbour, a plain step cannot overflow.
  void reserve(const AtomList& list) override {
    static_assert(NeighborBatch::size % BondList::row_width == 0);
    const std::size_t atoms = system_.atoms.count();
    bond_counts_.reserve(atoms);
    bond_slots_.reserve(atoms * list.view().capacity());
    if (Potential<Real>::has_bond_order) by_zeta_.reserve(atoms * list.view().capacity());
  }

  // As on the CPU, special weights do not apply.
  void compute(Stream& stream, const AtomList& list, const SpecialWeights<double>& /*weights*/,
               const Outputs& outputs) const override {
    const std::int64_t atoms = system_.atoms.count();
    const ThreeBodyInputs<Real, Potential> in{
        potential_,
        elements_,
        element_of_type_.data(),
        pairs_.data(),
        triplets_.data(),
        symmetric_ ? nullptr : system_.slots.view().id,
        system_.pair_atoms.view<Real>(system_.slots),
        {bond_slots_.data(), bond_counts_.data(), system_.atoms.count()},
        system_.atoms.force<Real>(),
        outputs};
    with_tallies<Real>(outputs.request, [&](auto variant) {
      constexpr bool tallies = decltype(variant)::value;
      using Filter = FindBonds<Real, Potential, (tallies && Potential<Real>::has_long_pairs)>;
      using Forces = BondForces<Real, Potential, tallies>;
      launch_threads(stream, atoms * list.view().lanes(),
                     Filter{in, list.view(), ranges_sq_.data()});
      launch_threads(stream, atoms * Forces::lanes, Forces{in, has_triplets_, by_zeta_.data()});
    });
  }

 private:
  using Pair = typename Potential<Real>::Pair;
  using Triplet = typename Potential<Real>::Triplet;

  System& system_;
  Potential<Real> potential_;
  int elements_;
  bool has_triplets_;
  bool symmetric_;
  CoefficientBuffer<int> element_of_type_;
  Buffer<Real> ranges_sq_;
  CoefficientBuffer<Pair> pairs_;
  CoefficientBuffer<Triplet> triplets_;
  Buffer<int> bond_slots_, bond_counts_;
  Buffer<Real> by_zeta_;
};

}  // namespace

template <template <class> class Potential>
std::unique_ptr<PairKernels> make_three_body_kernels(
    System& system, const ThreeBodyParameters<Potential>& parameters) {
  return with_real(system.precision, [&](auto zero) -> std::unique_ptr<PairKernels> {
    return std::make_unique<ThreeBodyKernels<decltype(zero), Potential>>(system, parameters);
  });
}

template std::unique_ptr<PairKernels> make_three_body_kernels(
    System&, const ThreeBodyParameters<StillingerWeber>&);
template std::unique_ptr<PairKernels> make_three_body_kernels(System&,
                                                              const ThreeBodyParameters<Tersoff>&);
template std::unique_ptr<PairKernels> make_three_body_kernels(
    System&, const ThreeBodyParameters<Vashishta>&);

}  // namespace tessera
