#include "lib/pair/remote_values.h"
#include "lib/reaxff/angles.h"
#include "lib/reaxff/atom_terms.h"
#include "lib/reaxff/hydrogen_bonds.h"
#include "lib/reaxff/nonbonded.h"
#include "lib/reaxff/order_forces.h"
#include "lib/reaxff/torsions.h"

namespace tessera::reaxff {
namespace {

struct PutInStoreOrder {
  Potentials from;
  const int* host_index;
  double* values;

  TESSERA_DEVICE void operator()(int atom) const {
    values[atom] = load(from.first + std::int64_t{load(host_index + atom)} * from.stride);
  }
};

// The nonbonded parameters on the device, in one precision.
template <class Real>
class PairTables {
 public:
  PairTables(System& system, const Nonbonded& pairs, int elements)
      : types_(system, pairs.types),
        table_(system, pairs.table),
        shielded_{types_.data(),
                  elements,
                  real(pairs.taper_start),
                  real(1 / (pairs.cutoff - pairs.taper_start)),
                  real(pairs.shield_power),
                  real(pairs.shield_power != 0 ? 1 / pairs.shield_power : 0),
                  pairs.has_core},
        tabulated_{table_.data(), pairs.intervals, real(pairs.cutoff / max(pairs.intervals, 1)),
                   real(pairs.intervals / pairs.cutoff)} {}

  const NonbondedType<Real>* types() const { return types_.data(); }

  template <class Use>
  void with_potential(Use use) const {
    tabulated_.intervals > 0 ? use(tabulated_) : use(shielded_);
  }

 private:
  static Real real(double value) { return static_cast<Real>(value); }

  CoefficientBuffer<NonbondedType<Real>> types_;
  CoefficientBuffer<NonbondedRow<Real>> table_;
  ShieldedPairs<Real> shielded_;
  TabulatedPairs<Real> tabulated_;
};

// Runs all terms, and owns their tables. The bonded ones are a chain of short kernels, so they
// take a stream of their own, and the nonbonded pairs fill their gaps.
template <class Real>
class Kernels final : public PairKernels {
 public:
  Kernels(System& system, const Parameters& parameters, PotentialSource potentials,
          const Exclusions& exclusions, Workspace& workspace)
      : system_(system),
        exclusions_(exclusions),
        workspace_(workspace),
        find_potentials_(std::move(potentials)),
        element_of_type_(system, parameters.element_of_type),
        elements_(system, parameters.elements),
        bonds_(system, parameters.bonds),
        angle_spans_(system, parameters.angle_spans),
        angles_(system, parameters.angles),
        torsions_(system, parameters.torsions),
        hydrogen_bonds_(system, parameters.hydrogen_bonds),
        pairs_(system, parameters.nonbonded, parameters.general.elements),
        cutoff_sq_(static_cast<Real>(square(parameters.nonbonded.cutoff))),
        softness_(static_cast<Real>(parameters.nonbonded.softness)),
        potentials_(system.device, "ReaxFF atoms"),
        tables_{parameters.general, element_of_type_.data(), elements_.data(),
                bonds_.data(),      angle_spans_.data(),     angles_.data(),
                torsions_.data(),   hydrogen_bonds_.data()},
        bonded_stream_(system.device, system.stream.interrupt_flag(), Stream::Priority::high),
        fork_(system.device),
        join_(system.device) {
    if (is_mixed) exact_pairs_.emplace(system, parameters.nonbonded, parameters.general.elements);
  }

  bool filters() const override { return true; }

  void reserve(const AtomList& /*list*/) override {
    workspace_.network.reserve();
    if (find_potentials_) potentials_.reserve(system_.atoms.with_remotes());
  }

  void rebuild(Stream& stream, const AtomList& /*list*/) override {
    workspace_.network.rebuild(stream, tables_, exclusions_);
  }

  // As on the CPU, special weights do not apply.
  void compute(Stream& stream, const AtomList& list, const SpecialWeights<double>& /*weights*/,
               const Outputs& outputs) const override {
    if (find_potentials_) {
      for_each(
          stream, system_.atoms.count(),
          PutInStoreOrder{find_potentials_(), system_.atoms.view().host_index, potentials_.data()});
      send_to_remotes(stream, system_, system_.halo.position_route(), potentials_.data());
    }
    stream.record(fork_);
    bonded_stream_.wait(fork_);
    compute_bonded(bonded_stream_, list, outputs);
    bonded_stream_.record(join_);

    pairs_.with_potential(
        [&](const auto& potential) { compute_pairs(stream, list, potential, outputs); });
    if (find_potentials_) {
      compute_pairs(stream, list,
                    SoftBonds<Real>{pairs_.types(), tables_.general.elements, softness_,
                                    system_.slots.view().info, potentials_.data()},
                    outputs);
    }
    stream.wait(join_);
    workspace_.network.share_overflow(stream);
  }

 private:
  static constexpr bool is_mixed = std::is_same_v<Real, float>;

  void compute_bonded(Stream& stream, const AtomList& list, const Outputs& outputs) const {
    BondedInputs inputs{workspace_.network.view(tables_), {}, outputs, workspace_.energies.data()};
    if constexpr (is_mixed) {
      inputs.forces.mixed = system_.atoms.force<Real>();
    } else {
      inputs.forces.full = system_.atoms.force<Real>();
    }
    const std::int64_t of_atoms = std::int64_t{system_.atoms.count()} * Team::size;
    const std::int64_t of_sites = std::int64_t{inputs.net.site_count} * Team::size;
    // Only the device knows the number of jobs, and an atom has about two. Just as many blocks as
    // run at once keep the queues full.
    const int job_blocks = static_cast<int>(
        min<std::int64_t>(divide_up<std::int64_t>(2 * of_atoms, BondedInputs::block_size),
                          Torsions::resident_blocks * system_.device.properties().multiprocessors));

    if (outputs.request.energy)
      for_each(stream, Accumulator::copies, Reset<TermEnergies>{inputs.energies});
    workspace_.network.find_bonds(stream, tables_, exclusions_);
    launch_threads(stream, of_atoms,
                   AtomTerms{inputs, system_.atoms.view().charge, potentials_.data()});
    launch_threads(stream, of_atoms, Angles{inputs});
    launch(stream, job_blocks, Torsions{inputs});
    if (tables_.general.longest_hydrogen_bond > 0)
      launch(stream, job_blocks, HydrogenBonds{inputs, list.view()});
    launch_threads(stream, of_sites, UndoCorrections{inputs});
    launch_threads(stream, of_sites, StretchBonds{inputs});
    if constexpr (is_mixed) {
      exact_pairs_->with_potential([&](const auto& potential) {
        launch_threads(stream, of_atoms,
                       BondedPairs<std::decay_t<decltype(potential)>>{
                           inputs, potential, exact_pairs_->types(), system_.atoms.view().charge});
      });
    }
  }

  template <template <class> class Potential>
  void compute_pairs(Stream& stream, const AtomList& list, const Potential<Real>& potential,
                     const Outputs& outputs) const {
    const int atoms = system_.atoms.count();
    with_tallies<Real>(outputs.request, [&](auto tallies) {
      launch_threads(
          stream, std::int64_t{atoms} * list.view().lanes(),
          NonbondedPairs<Real, Potential, decltype(tallies)::value>{
              potential, atoms, cutoff_sq_, list.view(),
              system_.pair_atoms.view<Real>(system_.slots), element_of_type_.data(), pairs_.types(),
              tables_.general.elements, system_.atoms.force<Real>(), outputs});
    });
  }

  System& system_;
  const Exclusions& exclusions_;
  Workspace& workspace_;
  PotentialSource find_potentials_;
  CoefficientBuffer<int> element_of_type_;
  CoefficientBuffer<Element> elements_;
  CoefficientBuffer<BondType> bonds_;
  CoefficientBuffer<Span> angle_spans_;
  CoefficientBuffer<AngleType> angles_;
  CoefficientBuffer<TorsionType> torsions_;
  CoefficientBuffer<HydrogenBondType> hydrogen_bonds_;
  PairTables<Real> pairs_;
  std::optional<PairTables<double>> exact_pairs_;  // only in mixed precision
  Real cutoff_sq_, softness_;
  Buffer<double> potentials_;  // in store order
  Tables tables_;
  mutable Stream bonded_stream_;
  mutable Event fork_, join_;
};

}  // namespace

std::unique_ptr<PairKernels> make_kernels(System& system, const Parameters& parameters,
                                          PotentialSource potentials, const Exclusions& exclusions,
                                          Workspace& workspace) {
  return with_real(system.precision, [&](auto zero) -> std::unique_ptr<PairKernels> {
    return std::make_unique<Kernels<decltype(zero)>>(system, parameters, std::move(potentials),
                                                     exclusions, workspace);
  });
}

}  // namespace tessera::reaxff
