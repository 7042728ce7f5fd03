#include "lib/manybody/eam_passes.h"
#include "lib/pair/remote_values.h"

namespace tessera {
namespace {

// Runs EAM: sums the densities, sends the embedding's slopes to remote atoms and ghosts, and
// computes the forces. It owns the splines, and the list of neighbours in range on this step.
template <class Real>
class EamKernels final : public PairKernels {
 public:
  EamKernels(System& system, const EamParameters& parameters)
      : system_(system),
        radial_cubics_(system, parameters.radial.cubics),
        embedding_cubics_(system, parameters.embedding.cubics),
        types_(system, parameters.types),
        pairs_(system, radial_pairs(parameters)),
        kept_(system.device, "EAM lists"),
        kept_counts_(system.device, "EAM lists"),
        slopes_(system.device, "EAM embedding"),
        embedded_(system.device, "EAM embedding") {
    radial_ = {radial_cubics_.data(),
               pairs_.data(),
               radial_pairs(parameters).front(),
               static_cast<int>(parameters.types.size()),
               parameters.radial.intervals - 1,
               static_cast<Real>(parameters.radial.per_step),
               static_cast<Real>(square(parameters.cutoff))};
    embedding_ = {embedding_cubics_.data(),       types_.data(),
                  parameters.embedding.intervals, parameters.group,
                  parameters.embedding.per_step,  parameters.largest_density};
  }

  bool filters() const override { return true; }

  // With room for every listed neighbour, a plain step cannot overflow.
  void reserve(const AtomList& list) override {
    const auto warps = divide_up<std::size_t>(threads(list), warp_size);
    kept_.reserve(warps * warp_size * list.view().rows);
    kept_counts_.reserve(warps * warp_size);
    slopes_.reserve(system_.atoms.with_remotes());
    embedded_.reserve(system_.slots.capacity());
  }

  // As on the CPU, special weights do not apply.
  void compute(Stream& stream, const AtomList& list, const SpecialWeights<double>& /*weights*/,
               const Outputs& outputs) const override {
    const AtomStore::View atoms = system_.atoms.view();
    PairAtoms::View<Real> slots = system_.pair_atoms.view<Real>(system_.slots);
    AtomList::View kept = list.view();
    kept.batches = kept_.data();
    kept.counts = kept_counts_.data();

    launch_threads(stream, threads(list),
                   SumDensities<Real>{atoms, radial_, embedding_, slots, list.view(), kept,
                                      slopes_.data(), outputs});
    send_to_remotes(stream, system_, system_.halo.position_route(), slopes_.data());
    for_each(stream, system_.slots.capacity(),
             AttachSlopes<Real>{atoms.count, slots, slopes_.data(), embedded_.data()});
    slots.atoms = embedded_.data();
    with_tallies<Real>(outputs.request, [&](auto tallies) {
      launch_threads(stream, threads(list),
                     EamForces<Real, decltype(tallies)::value>{
                         atoms.count, radial_, slots, kept, system_.atoms.force<Real>(), outputs});
    });
  }

 private:
  using Pair = typename RadialSplines<Real>::Pair;

  std::int64_t threads(const AtomList& list) const {
    return std::int64_t{system_.atoms.count()} * list.view().lanes();
  }

  static std::vector<Pair> radial_pairs(const EamParameters& parameters) {
    const int intervals = parameters.radial.intervals;
    std::vector<Pair> pairs;
    pairs.reserve(parameters.pairs.size());
    for (const EamTypePair& pair : parameters.pairs) {
      pairs.push_back({pair.density_received * intervals, pair.density_given * intervals,
                       pair.energy_times_r * intervals, static_cast<Real>(pair.scale)});
    }
    return pairs;
  }

  System& system_;
  RadialSplines<Real> radial_{};
  EmbeddingSplines embedding_{};
  CoefficientBuffer<Cubic<Real>> radial_cubics_;
  CoefficientBuffer<Cubic<double>> embedding_cubics_;
  CoefficientBuffer<EamType> types_;
  CoefficientBuffer<Pair> pairs_;
  Buffer<NeighborBatch> kept_;
  Buffer<int> kept_counts_;
  Buffer<Real> slopes_;
  Buffer<PairAtom<Real>> embedded_;
};

}  // namespace

std::unique_ptr<PairKernels> make_eam_kernels(System& system, const EamParameters& parameters) {
  return with_real(system.precision, [&](auto zero) -> std::unique_ptr<PairKernels> {
    return std::make_unique<EamKernels<decltype(zero)>>(system, parameters);
  });
}

}  // namespace tessera
