#include "lib/solvent/generalized_born.h"

#include "lib/pair/remote_values.h"
#include "lib/solvent/born_passes.h"

namespace tessera {

namespace {

// The route field that adds the remote atoms' sums to their owners', and zeroes them.
struct GatheredField {
  using Value = double;

  double* gathered;
  const int* store_index;

  TESSERA_DEVICE double read(int remote) const {
    const double sum = gathered[remote];
    gathered[remote] = 0;
    return sum;
  }
  TESSERA_DEVICE void write(int host, double sum) const {
    atomic_add(gathered + store_index[host], sum);
  }
};

// Runs generalized Born as three passes over one half list: Born radii, pair energies, and forces
// through the radii. In between, remote atoms' sums go to their owners, and the results come back.
template <class Real, class Model>
class BornKernels final : public TilePasses {
 public:
  BornKernels(System& system, LambdaAtoms& atoms, BornWorkspace& workspace,
              const BornParameters& parameters, const std::vector<TypeSphere<double>>& types)
      : system_(system),
        atoms_(atoms),
        workspace_(workspace),
        parameters_(parameters),
        types_(system, types) {
    for (const TypeSphere<double>& type : types) {
      largest_radius_ = max(largest_radius_, type.radius);
      largest_scale_ = max(largest_scale_, type.scale);
    }
  }

  using TilePasses::compute;
  bool ignores_specials() const override { return true; }
  // The chain of passes leaves gaps, which the force field's pair kernel can fill. On several ranks
  // only the main track may put forces on remote atoms.
  Track track() const override { return system_.ranks.several() ? Track::main : Track::mesh; }

  void reserve_atoms() override {
    atoms_.reserve();
    workspace_.gathered.reserve(system_.atoms.with_remotes());
    workspace_.atoms.reserve(system_.atoms.with_remotes());
  }

  // An interrupt may leave sums behind, but a rebuild always follows it.
  void rebuild_atoms(Stream& stream) override {
    atoms_.rebuild(stream);
    for_each(stream, system_.atoms.with_remotes(), Reset<double>{workspace_.gathered.data()});
  }

  void compute(Stream& stream, const TileList& list, const SpecialWeights<double>& /*weights*/,
               const Outputs& outputs) const override {
    const AtomStore::View store = system_.atoms.view();
    const PairRange range = parameters_.range;
    const BornAtoms<Real> born{
        store,       atoms_.in_host_order(),     types_.data(),
        parameters_, workspace_.gathered.data(), workspace_.atoms.data<Real>()};
    double* lambda_slope = atoms_.begin(stream, outputs.request);
    const auto frame =
        PassFrame<Real>::of(system_, list, range, outputs, lambda_slope, born.gathered);
    const double radius =
        max(largest_radius_, workspace_.largest_radius - parameters_.radius_offset);
    const double scale = max(largest_scale_, workspace_.largest_scale);
    const double apart = Model::template apart_from<Real>(radius, radius * scale);
    const DescreeningPass<Real, Model> descreening{
        atoms_.for_pairs<Real>(), store.type, types_.data(),
        min(static_cast<Real>(square(apart)), frame.cutoff_sq)};
    const auto on_owners = [&](auto enqueue) {
      travel(stream, system_.halo.force_route(), Route::Direction::to_owners,
             GatheredField{born.gathered, store.store_index});
      enqueue();
      send_to_remotes(stream, system_, system_.halo.force_route(), born.atoms);
    };

    run_pass(stream, list, frame, SumDescreening<Real, Model>{descreening});
    on_owners([&] { for_each(stream, store.count, FindBornRadii<Real, Model>{born}); });
    const double shift = parameters_.shifted ? range.length_unit / range.cutoff : 0;
    run_pass(stream, list, frame,
             PolarPairs<Real>{born.atoms, static_cast<Real>(parameters_.polar_constant),
                              static_cast<Real>(shift)});
    on_owners([&] {
      launch_threads(stream, store.count, AddSelfTerms<Real, Model>{born, lambda_slope, outputs});
    });
    if (outputs.request.discards_forces && !outputs.request.virial) return;
    run_pass(stream, list, frame, ChainForces<Real, Model>{descreening, born.atoms});
  }

 private:
  System& system_;
  LambdaAtoms& atoms_;
  BornWorkspace& workspace_;
  BornParameters parameters_;
  CoefficientBuffer<TypeSphere<Real>> types_;
  double largest_radius_ = 0;
  double largest_scale_ = 0;
};

}  // namespace

std::unique_ptr<PairKernels> make_born_kernels(System& system, LambdaAtoms& atoms,
                                               BornWorkspace& workspace,
                                               const BornParameters& parameters,
                                               const std::vector<TypeSphere<double>>& types) {
  return with_real(system.precision, [&](auto zero) -> std::unique_ptr<PairKernels> {
    using Real = decltype(zero);
    if (parameters.model == RadiusModel::obc)
      return std::make_unique<BornKernels<Real, Obc>>(system, atoms, workspace, parameters, types);
    return std::make_unique<BornKernels<Real, VolumeIntegral>>(system, atoms, workspace, parameters,
                                                               types);
  });
}

}  // namespace tessera
