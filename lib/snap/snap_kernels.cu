#include "lib/snap/snap_sites.h"

namespace tessera::snap {
namespace {

// Owns the memory of some Rows.
template <class T>
class RowBuffer {
 public:
  explicit RowBuffer(System& system) : values_(system.device, "SNAP scratch") {}

  Rows<T> reserve(int blocks, int rows) {
    values_.reserve(std::size_t{warp_size} * blocks * rows);
    return {values_.data(), rows};
  }

 private:
  Buffer<T> values_;
};

template <class T>
int size_of(const std::vector<T>& values) {
  return static_cast<int>(values.size());
}

// Runs Sites, and owns its tables and its scratch.
template <class Real>
class SnapKernels final : public PairKernels {
 public:
  SnapKernels(System& system, const Parameters& parameters, const std::vector<double>& weights)
      : system_(system),
        element_of_type_(system, parameters.element_of_type),
        scale_of_type_(system, parameters.scale_of_type),
        kinds_(system, parameters.kinds),
        recurrences_(system, parameters.basis->recurrences),
        batches_(system, parameters.basis->batches),
        couplings_(system, parameters.basis->couplings),
        chains_(system, parameters.basis->chains),
        descriptor_sums_(system, parameters.basis->descriptor_sums),
        adjoint_sums_(system, parameters.basis->adjoint_sums),
        layers_(system, parameters.model.layers),
        weights_(system, weights) {
    const Basis& basis = *parameters.basis;
    const Model& model = parameters.model;
    tables_ = {static_cast<Real>(square(parameters.least_distance)),
               static_cast<Real>(parameters.pole_distance),
               size_of(model.elements),
               parameters.group,
               basis.settings,
               size_of(basis.recurrences),
               element_of_type_.data(),
               scale_of_type_.data(),
               kinds_.data(),
               recurrences_.data(),
               batches_.data(),
               couplings_.data(),
               {chains_.data(), size_of(basis.chains)},
               {descriptor_sums_.data(), size_of(basis.descriptor_sums)},
               {adjoint_sums_.data(), size_of(basis.adjoint_sums)}};
    model_ = {model.form,
              basis.descriptors(),
              size_of(model.layers),
              size_of(weights) / tables_.elements,
              layers_.data(),
              weights_.data()};
    node_count_ = basis.descriptors();
    for (const Layer& layer : model.layers) node_count_ += layer.nodes;
  }

  bool filters() const override { return true; }

  // With room for every listed neighbour, a plain step cannot overflow.
  void reserve(const AtomList& list) override {
    const int sources = 1 + list.view().capacity();
    const int harmonics = tables_.settings.channels * tables_.harmonics;
    scratch_ = {places_.reserve(blocks(), sources),
                sources_.reserve(blocks(), sources),
                slots_.reserve(blocks(), sources),
                moments_.reserve(blocks(), harmonics * moments_per_harmonic),
                nodes_.reserve(blocks(), node_count_),
                node_slopes_.reserve(blocks(), node_count_),
                slopes_.reserve(blocks(), model_.descriptors),
                adjoints_.reserve(blocks(), harmonics)};
  }

  // As on the CPU, special weights do not apply.
  void compute(Stream& stream, const AtomList& list, const SpecialWeights<double>& /*weights*/,
               const Outputs& outputs) const override {
    launch(stream, blocks(),
           Sites<Real>{system_.atoms.count(), system_.atoms.view().groups, tables_, model_,
                       system_.pair_atoms.view<Real>(system_.slots), list.view(), scratch_,
                       system_.atoms.force<Real>(), outputs});
  }

 private:
  // No more than run at once, since each has scratch of its own.
  int blocks() const {
    return min(divide_up(system_.atoms.count(), warp_size),
               Sites<Real>::resident_blocks * system_.device.properties().multiprocessors);
  }

  System& system_;
  CoefficientBuffer<int> element_of_type_;
  CoefficientBuffer<double> scale_of_type_;
  CoefficientBuffer<Kind<Real>> kinds_;
  CoefficientBuffer<Recurrence<Real>> recurrences_;
  CoefficientBuffer<ProductBatch<Real>> batches_;
  CoefficientBuffer<Coupling> couplings_;
  CoefficientBuffer<Chain> chains_;
  CoefficientBuffer<CouplingSum> descriptor_sums_, adjoint_sums_;
  CoefficientBuffer<Layer> layers_;
  CoefficientBuffer<double> weights_;
  Tables<Real> tables_{};
  ModelStage model_{};
  int node_count_ = 0;

  RowBuffer<ComplexPair<Real>> places_{system_}, adjoints_{system_};
  RowBuffer<Source<Real>> sources_{system_};
  RowBuffer<int> slots_{system_};
  RowBuffer<Complex<Real>> moments_{system_};
  RowBuffer<double> nodes_{system_}, node_slopes_{system_};
  RowBuffer<Real> slopes_{system_};
  Scratch<Real> scratch_{};
};

}  // namespace

std::unique_ptr<PairKernels> make_kernels(System& system, const Parameters& parameters) {
  const std::vector<double> weights = weight_rows(parameters.model, *parameters.basis);
  return with_real(system.precision, [&](auto zero) -> std::unique_ptr<PairKernels> {
    return std::make_unique<SnapKernels<decltype(zero)>>(system, parameters, weights);
  });
}

}  // namespace tessera::snap
