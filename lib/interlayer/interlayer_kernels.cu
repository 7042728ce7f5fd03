#include "lib/interlayer/layer_passes.h"
#include "lib/interlayer/normals.h"
#include "lib/pair/remote_values.h"
#include "lib/pair/tile_passes.h"

namespace tessera {
namespace {

// Owns the coefficients of the pairs of two layers, and runs a pass with them.
template <class Real, template <class> class Pair>
class LayerPairs {
 public:
  LayerPairs(System& system, const LayerParameters<Pair>& parameters)
      : system_(system),
        range_(parameters.range),
        per_taper_(static_cast<Real>(parameters.per_taper)),
        types_(parameters.types),
        pairs_(system, parameters.pairs) {}

  template <class Pass, class... More>
  void run(Stream& stream, const TileList& list, const Outputs& outputs, More... more) const {
    const AtomStore::View atoms = system_.atoms.view();
    run_pass(stream, list, PassFrame<Real>::of(system_, list, range_, outputs, nullptr),
             Pass{{types_, per_taper_, pairs_.data(), atoms.type, atoms.molecule}, more...});
  }

 private:
  System& system_;
  PairRange range_;
  Real per_taper_;
  int types_;
  CoefficientBuffer<Pair<Real>> pairs_;
};

// The route field that adds the remote atoms' vectors to their owners'.
template <class Real>
struct TurningField {
  using Value = Vec3<Real>;

  Vec4<Real>* turning;
  const int* store_index;

  TESSERA_DEVICE Value read(int remote) const { return turning[remote].xyz; }
  TESSERA_DEVICE void write(int host, Value value) const {
    atomic_add(turning + load(store_index + host), value);
  }
};

// Finds each atom's normal once, sums the gradient by it over all its pairs, and pushes the
// normal's three atoms once.
template <class Real, template <class> class Pair>
class CurvedLayerKernels final : public PairKernels {
 public:
  CurvedLayerKernels(System& system, const LayerParameters<Pair>& parameters,
                     const std::vector<double>& bonds_sq, const Exclusions& exclusions,
                     TileList& tiles)
      : system_(system),
        exclusions_(exclusions),
        tiles_(tiles),
        cutoff_(parameters.range.cutoff),
        types_(parameters.types),
        errors_{system.errors.cause_for(
                    "There are too many neighbors for the normal of atom {atom} on step {step}. "
                    "Please check your configuration: at most three of its molecule may be within "
                    "rcut"),
                system.errors.cause_for(
                    "The magnitude of the normal vector is zero for atom {atom} on step {step}. "
                    "Move its neighbors out of a straight line")},
        pairs_(system, parameters),
        bonds_sq_(system, bonds_sq),
        facets_(system.device, "layer normals"),
        normals_(system.device, "layer normals"),
        turning_(system.device, "layer normals") {}

  bool filters() const override { return true; }

  void reserve(const AtomList& /*list*/) override {
    tiles_.reserve(cutoff_);
    // Borrowed kernels reserve between steps, whose graphs hold the tiles' old capacities.
    system_.device.outdate_graphs();
    facets_.reserve(system_.atoms.count());
    normals_.reserve(system_.atoms.with_remotes());
    turning_.reserve(system_.atoms.with_remotes());
  }
  void rebuild(Stream& stream, const AtomList& /*list*/) override {
    tiles_.rebuild(stream, exclusions_);
  }

  // As on the CPU, special weights do not apply.
  void compute(Stream& stream, const AtomList& list, const SpecialWeights<double>& /*weights*/,
               const Outputs& outputs) const override {
    const AtomStore::View atoms = system_.atoms.view();
    const PairAtoms::View<Real> slots = system_.pair_atoms.view<Real>(system_.slots);
    Route& route = system_.halo.force_route();
    for_each(stream, atoms.count,
             FindNormals<Real>{atoms, slots, list.view(), types_, bonds_sq_.data(), errors_,
                               system_.interrupt.data(), facets_.data(), normals_.data()});
    send_to_remotes(stream, system_, route, normals_.data());
    for_each(stream, system_.atoms.with_remotes(), Reset<Vec4<Real>>{turning_.data()});
    pairs_.template run<CurvedLayers<Real, Pair>>(stream, tiles_, outputs, normals_.data(),
                                                  turning_.data());
    travel(stream, route, Route::Direction::to_owners,
           TurningField<Real>{turning_.data(), atoms.store_index});
    launch_threads(stream, atoms.count,
                   TurnFacets<Real>{atoms.count, slots, facets_.data(), turning_.data(),
                                    system_.atoms.force<Real>(), outputs});
  }

 private:
  System& system_;
  const Exclusions& exclusions_;
  TileList& tiles_;
  double cutoff_;
  int types_;
  NormalErrors errors_;
  LayerPairs<Real, Pair> pairs_;
  CoefficientBuffer<Real> bonds_sq_;
  Buffer<Facet> facets_;
  Buffer<Vec4<Real>> normals_, turning_;
};

// The styles that need no normals: one pass over the term's own tiles.
template <class Real, template <class> class Pair>
class OnePassKernels final : public TilePasses {
 public:
  OnePassKernels(System& system, const LayerParameters<Pair>& parameters)
      : pairs_(system, parameters) {}

  using TilePasses::compute;
  void reserve_atoms() override {}
  void rebuild_atoms(Stream& /*stream*/) override {}

  void compute(Stream& stream, const TileList& list,
               [[maybe_unused]] const SpecialWeights<double>& weights,
               const Outputs& outputs) const override {
    if constexpr (std::is_same_v<Pair<Real>, ShieldedPair<Real>>) {
      pairs_.template run<ShieldedLayers<Real>>(stream, list, outputs,
                                                narrow<SpecialWeights<Real>>(weights));
    } else {
      pairs_.template run<FlatLayers<Real>>(stream, list, outputs);
    }
  }

 private:
  LayerPairs<Real, Pair> pairs_;
};

template <template <class> class Pair>
std::unique_ptr<PairKernels> make_one_pass(System& system,
                                           const LayerParameters<Pair>& parameters) {
  return with_real(system.precision, [&](auto zero) -> std::unique_ptr<PairKernels> {
    return std::make_unique<OnePassKernels<decltype(zero), Pair>>(system, parameters);
  });
}

}  // namespace

template <template <class> class Pair>
std::unique_ptr<PairKernels> make_layer_kernels(System& system,
                                                const LayerParameters<Pair>& parameters,
                                                const std::vector<double>& bonds_sq,
                                                const Exclusions& exclusions, TileList& tiles) {
  return with_real(system.precision, [&](auto zero) -> std::unique_ptr<PairKernels> {
    return std::make_unique<CurvedLayerKernels<decltype(zero), Pair>>(system, parameters, bonds_sq,
                                                                      exclusions, tiles);
  });
}

template std::unique_ptr<PairKernels> make_layer_kernels(System&, const LayerParameters<IlpPair>&,
                                                         const std::vector<double>&,
                                                         const Exclusions&, TileList&);
template std::unique_ptr<PairKernels> make_layer_kernels(System&,
                                                         const LayerParameters<CrespiPair>&,
                                                         const std::vector<double>&,
                                                         const Exclusions&, TileList&);

std::unique_ptr<PairKernels> make_flat_layer_kernels(
    System& system, const LayerParameters<CrespiPair>& parameters) {
  return make_one_pass(system, parameters);
}

std::unique_ptr<PairKernels> make_shielded_kernels(
    System& system, const LayerParameters<ShieldedPair>& parameters) {
  return make_one_pass(system, parameters);
}

}  // namespace tessera
