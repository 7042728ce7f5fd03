#include "lib/ace/ace.h"
#include "lib/ace/density_gradients.h"
#include "lib/ace/embed_densities.h"
#include "lib/ace/project_neighbors.h"
#include "lib/ace/push_neighbors.h"

namespace tessera {
namespace {

// Most potentials go no higher, and their kernels then need fewer registers.
constexpr int usual_highest_l = 6;

// The buffers behind an AceChunk. Atoms go through the kernels in chunks, so their size does not
// grow with the system.
template <class Real>
class AceScratch {
 public:
  using Chunk = AceChunk<Real>;

  AceScratch(System& system, const AceLayout& layout) : system_(system), layout_(layout) {}

  // With room for every listed neighbour, a plain step cannot overflow.
  void reserve(int room) {
    constexpr std::size_t atoms_per_multiprocessor = 256;
    constexpr std::size_t parts_of_memory = 32;
    const std::size_t projections = layout_.projections();
    const std::size_t tile_rows = layout_.elements * (projections + 1);
    const std::size_t slopes = layout_.density_pairs() * projections;
    const std::size_t bytes = room * (sizeof(Vec4<Real>) + sizeof(AceNeighbor)) +
                              (tile_rows + projections) * sizeof(Real) +
                              slopes * sizeof(DensityPair<Real>);
    const DeviceProperties& device = system_.device.properties();
    const std::size_t wanted =
        min<std::size_t>(system_.atoms.count(), atoms_per_multiprocessor * device.multiprocessors);
    const std::size_t fitting = min(wanted, device.memory_bytes / parts_of_memory / bytes);
    tiles_ = max(divide_up(static_cast<int>(fitting), Chunk::tile_size), 1);
    room_ = room;

    const std::size_t atoms = most_atoms();
    sites_.reserve(atoms);
    separations_.reserve(atoms * room);
    neighbors_.reserve(atoms * room);
    columns_used_.reserve(layout_.elements);
    atom_of_column_.reserve(atoms * layout_.elements);
    slopes_.reserve(atoms * slopes);
    parts_.reserve(atoms * layout_.density_pairs() * GradientProgram::shares);
    weights_.reserve(atoms * projections);
    pulls_.reserve(atoms);
    if (projections_.capacity() >= atoms * tile_rows) return;
    // Vacant columns are computed too.
    projections_.reserve(atoms * tile_rows);
    projections_.zero(system_.stream, projections_.capacity());
  }

  int most_atoms() const { return tiles_ * Chunk::tile_size; }

  Chunk chunk(int first_atom, int atoms) const {
    return {first_atom,
            atoms,
            room_,
            tiles_,
            sites_.data(),
            separations_.data(),
            neighbors_.data(),
            columns_used_.data(),
            atom_of_column_.data(),
            projections_.data(),
            slopes_.data(),
            parts_.data(),
            weights_.data(),
            pulls_.data()};
  }

 private:
  template <class T>
  Buffer<T> buffer() {
    return {system_.device, "ACE scratch"};
  }

  System& system_;
  AceLayout layout_;
  int room_ = 0;
  int tiles_ = 0;
  Buffer<AceSite> sites_ = buffer<AceSite>();
  Buffer<Vec4<Real>> separations_ = buffer<Vec4<Real>>();
  Buffer<AceNeighbor> neighbors_ = buffer<AceNeighbor>();
  Buffer<int> columns_used_ = buffer<int>();
  Buffer<int> atom_of_column_ = buffer<int>();
  Buffer<Real> projections_ = buffer<Real>();
  Buffer<DensityPair<Real>> slopes_ = buffer<DensityPair<Real>>();
  Buffer<DensityPair<double>> parts_ = buffer<DensityPair<double>>();
  Buffer<Real> weights_ = buffer<Real>();
  Buffer<NearestPull<Real>> pulls_ = buffer<NearestPull<Real>>();
};

template <class Real>
class AceData final : public AceOnDevice, public std::enable_shared_from_this<AceData<Real>> {
 public:
  AceData(System& system, const AceModel& model)
      : system_(system),
        embeddings_(system, model.embeddings),
        powers_(system, model.powers),
        bonds_(system, model.bonds),
        cubics_(system, model.cubics),
        sources_(system, model.sources),
        batches_(system, model.program.batches),
        spherical_batches_(system, model.program.spherical_batches),
        extra_factors_(system, model.program.extra_factors),
        runs_(system, model.program.runs),
        first_run_(system, model.program.first_run),
        tables_{model.layout,          model.zbl ? 1 : 0, embeddings_.data(),
                powers_.data(),        bonds_.data(),     cubics_.data(),
                sources_.data(),       batches_.data(),   spherical_batches_.data(),
                extra_factors_.data(), runs_.data(),      first_run_.data()},
        scratch_(system, model.layout) {}

  std::unique_ptr<PairKernels> make_kernels(const AceTypes& types) override;

  const AceTables<Real>& tables() const { return tables_; }
  AceScratch<Real>& scratch() { return scratch_; }

 private:
  System& system_;
  CoefficientBuffer<AceEmbedding> embeddings_;
  CoefficientBuffer<AcePower> powers_;
  CoefficientBuffer<BondSpline<Real>> bonds_;
  CoefficientBuffer<Cubic<Real>> cubics_;
  CoefficientBuffer<QuadSource> sources_;
  CoefficientBuffer<TermBatch<Real>> batches_;
  CoefficientBuffer<TermBatch<double>> spherical_batches_;
  CoefficientBuffer<int> extra_factors_;
  CoefficientBuffer<TermRun> runs_;
  CoefficientBuffer<int> first_run_;
  AceTables<Real> tables_;
  AceScratch<Real> scratch_;
};

// An atom's energy depends on its own neighbours alone, so nothing is exchanged between the
// kernels.
template <class Real>
class AceKernels final : public PairKernels {
 public:
  AceKernels(System& system, std::shared_ptr<AceData<Real>> data, const AceTypes& types)
      : system_(system),
        data_(std::move(data)),
        element_of_type_(system, types.elements),
        scales_(system, types.scales),
        listed_group_(types.listed_group) {}

  bool filters() const override { return true; }
  void reserve(const AtomList& list) override { data_->scratch().reserve(list.view().capacity()); }

  // As on the CPU, special weights do not apply.
  void compute(Stream& stream, const AtomList& list, const SpecialWeights<double>& /*weights*/,
               const Outputs& outputs) const override {
    const AceScratch<Real>& scratch = data_->scratch();
    const int atoms = system_.atoms.count();
    if (atoms == 0) return;
    const int size = divide_up(atoms, divide_up(atoms, scratch.most_atoms()));
    for (int first = 0; first < atoms; first += size) {
      const AceChunk<Real> chunk = scratch.chunk(first, min(size, atoms - first));
      if (data_->tables().layout.highest_l <= usual_highest_l) {
        compute_chunk<usual_highest_l>(stream, list, chunk, outputs);
      } else {
        compute_chunk<ace_highest_l>(stream, list, chunk, outputs);
      }
    }
  }

 private:
  template <int highest_l>
  void compute_chunk(Stream& stream, const AtomList& list, const AceChunk<Real>& chunk,
                     const Outputs& outputs) const {
    const AceTables<Real>& tables = data_->tables();
    const auto slots = system_.pair_atoms.view<Real>(system_.slots);
    const int elements = tables.layout.elements;
    const std::int64_t warp_an_atom = std::int64_t{chunk.atoms} * warp_size;
    // Each element may leave a tile partly filled.
    const int tiles = divide_up(chunk.atoms, AceChunk<Real>::tile_size) + elements - 1;

    for_each(stream, elements, Reset<int>{chunk.columns_used});
    launch_threads(stream, warp_an_atom,
                   ProjectNeighbors<Real, highest_l>{tables, chunk, slots, list.view(),
                                                     element_of_type_.data(),
                                                     system_.atoms.view().groups, listed_group_});
    launch(stream, tiles * DensityGradients<Real>::blocks_per_tile,
           DensityGradients<Real>{tables, chunk});
    launch_threads(stream, warp_an_atom,
                   EmbedDensities<Real>{tables, chunk, slots.info, scales_.data(), outputs});
    launch_threads(
        stream, warp_an_atom,
        PushNeighbors<Real, highest_l>{tables, chunk, system_.atoms.force<Real>(), outputs});
  }

  System& system_;
  std::shared_ptr<AceData<Real>> data_;
  CoefficientBuffer<int> element_of_type_;
  CoefficientBuffer<double> scales_;
  int listed_group_;
};

template <class Real>
std::unique_ptr<PairKernels> AceData<Real>::make_kernels(const AceTypes& types) {
  return std::make_unique<AceKernels<Real>>(system_, this->shared_from_this(), types);
}

}  // namespace

std::shared_ptr<AceOnDevice> AceOnDevice::make(System& system, const AceModel& model) {
  return with_real(system.precision, [&](auto zero) -> std::shared_ptr<AceOnDevice> {
    return std::make_shared<AceData<decltype(zero)>>(system, model);
  });
}

}  // namespace tessera
