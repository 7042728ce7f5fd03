#include "kspace/pppm_term.h"

#include "kspace/brick_exchange.h"
#include "kspace/corrections.h"
#include "kspace/gather.h"
#include "kspace/spread.h"
#include "runtime/error.h"
#include "runtime/narrow.h"

namespace tessera {

// The meshes and transforms of one mesh size, in one precision.
class PppmTerm::Solver {
 public:
  Solver() = default;
  virtual ~Solver() = default;
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;

  virtual void compute(Stream& stream, const Mesh& mesh, const MeshOrder::View& order,
                       const Outputs& outputs) = 0;
};

namespace {

constexpr double max_mesh_points = 0x1p30;

template <class Real>
class RealSolver final : public PppmTerm::Solver {
 public:
  RealSolver(System& system, const Mesh& mesh)
      : system_(system),
        modes_(system.device, "PPPM spectra"),
        charge_brick_(system.device, "PPPM bricks", mesh.brick().points()),
        field_brick_(system.device, "PPPM bricks", mesh.brick().points()),
        meshes_(system.device, "PPPM meshes", std::size_t{3} * mesh.points()),
        charge_spectrum_(system.device, "PPPM spectra", mesh.spectrum_points()),
        field_spectra_(system.device, "PPPM spectra", std::size_t{3} * mesh.spectrum_points()),
        scratch_sums_(system.device, "tallies", 1),
        forward_(system.device, mesh.size, FftDirection::real_to_complex, 1),
        inverse_three_(system.device, mesh.size, FftDirection::complex_to_real, 3) {
    modes_.upload(system.stream, narrow_each<Mode<Real>>(tabulate_modes(mesh.size, mesh.order)));
    if (mesh.analytic_gradient) {
      inverse_one_ = std::make_unique<RealFft<Real>>(system.device, mesh.size,
                                                     FftDirection::complex_to_real, 1);
    }
  }

  void compute(Stream& stream, const Mesh& mesh, const MeshOrder::View& order,
               const Outputs& outputs) override {
    const Request request = outputs.request;
    system_.timer.time(stream, "PPPM spread", [&] {
      charge_brick_.zero(stream, mesh.brick().points());
      spread_charges(stream, system_, mesh, order, charge_brick_.data());
    });

    const Field force_field = mesh.analytic_gradient ? Field::potential : Field::gradient;
    system_.timer.time(stream, "PPPM transforms", [&] {
      fold_brick(stream, mesh, charge_brick_.data(), meshes_.data());
      forward_.execute(stream, meshes_.data(), charge_spectrum_.data());
      solve(stream, mesh, force_field, request.any() ? outputs.account : nullptr,
            mesh.analytic_gradient ? cleared_scratch(stream) : nullptr);
    });

    system_.timer.time(stream, "PPPM gather", [&] {
      gather(stream, mesh, force_field, order, system_.atoms.force<Real>(), nullptr);
      if (mesh.analytic_gradient) subtract_self_force(stream, system_, mesh, scratch_sums_.data());
      if (mesh.slab_correction)
        correct_slab(stream, system_, mesh, outputs, cleared_scratch(stream));
      if (request.energy || request.atom_energy)
        subtract_self_energy(stream, system_, mesh, outputs);
    });

    for (const Field field : {Field::potential, Field::virial_diagonal, Field::virial_shear}) {
      if (!(field == Field::potential ? request.atom_energy : request.atom_virial)) continue;
      system_.timer.time(stream, "PPPM per-atom", [&] {
        solve(stream, mesh, field, nullptr, nullptr);
        gather(stream, mesh, field, order, nullptr, outputs.atom_sums);
      });
    }
  }

 private:
  Account* cleared_scratch(Stream& stream) {
    scratch_sums_.zero(stream, 1);
    return scratch_sums_.data();
  }

  // From the charge spectrum to the field brick.
  void solve(Stream& stream, const Mesh& mesh, Field field, Account* sums, Account* self_force) {
    solve_poisson(stream, Solve<Real>{mesh, field, modes_.data(), charge_spectrum_.data(),
                                      field_spectra_.data(), sums, self_force});
    const int count = meshes_of(mesh, field);
    RealFft<Real>& inverse = count == 1 ? *inverse_one_ : inverse_three_;
    inverse.execute(stream, meshes_.data(), field_spectra_.data());
    unfold_meshes(stream, mesh, meshes_.data(), count, field_brick_.data());
  }

  void gather(Stream& stream, const Mesh& mesh, Field field, const MeshOrder::View& order,
              Vec4<Real>* force, AtomSums* atom_sums) {
    gather_field(stream, Gather<Real>{mesh, field, system_.atoms.view(), order.atoms,
                                      field_brick_.data(), force, atom_sums});
  }

  System& system_;
  Buffer<Mode<Real>> modes_;
  Buffer<Real> charge_brick_;
  Buffer<Vec4<Real>> field_brick_;
  Buffer<Real> meshes_;
  Buffer<Complex<Real>> charge_spectrum_, field_spectra_;
  Buffer<Account> scratch_sums_;
  RealFft<Real> forward_, inverse_three_;
  std::unique_ptr<RealFft<Real>> inverse_one_;
};

}  // namespace

PppmTerm::PppmTerm(System& system) : ForceTerm(system), order_(system.device) {}

PppmTerm::~PppmTerm() = default;

bool PppmTerm::configure(const MeshSettings& settings) {
  const bool changed = settings.size != settings_.size || settings.order != settings_.order ||
                       settings.analytic_gradient != settings_.analytic_gradient ||
                       settings.slab_factor != settings_.slab_factor;
  settings_ = settings;
  if (changed) solver_.reset();
  return changed;
}

void PppmTerm::reserve() {
  const Vec3d padded = mesh().brick().size.as<double>();
  if (padded.x * padded.y * padded.z > max_mesh_points) {
    throw Error("the PPPM mesh is over the limit of 2^30 points. Use a longer Coulomb cutoff");
  }
  order_.reserve(settings_.size, system_.atoms.count());
  if (solver_) return;
  solver_ = with_real(system_.precision, [&](auto zero) -> std::unique_ptr<Solver> {
    return std::make_unique<RealSolver<decltype(zero)>>(system_, mesh());
  });
}

void PppmTerm::rebuild(Stream& stream) {
  system_.timer.time(stream, "PPPM atom order",
                     [&] { order_.rebuild(stream, mesh(), system_.atoms.view()); });
}

void PppmTerm::compute(Stream& stream, const Outputs& outputs) {
  if (settings_.charge_sq_sum == 0) return;
  solver_->compute(stream, mesh(), order_.view(), outputs);
}

Mesh PppmTerm::mesh() const {
  const double largest = system_.atoms.largest_charge();
  return {settings_, system_.atoms.view().box, largest > 0 ? largest : 1};
}

}  // namespace tessera
