// One thread takes one point of the half spectrum.
#include "lib/kspace/solve.h"

#include "lib/force/add_sums.h"
#include "lib/kspace/influence.h"

namespace tessera {
namespace {

template <class Real>
struct SolvePoisson : Solve<Real> {
  static constexpr int block_size = 128;
  using Solve<Real>::mesh;
  using Response = typename Influence<Real>::Response;

  Influence<Real> influence;

  TESSERA_DEVICE Tensor<Real> self_force_weights(Vec3i index) const {
    const Real* x = influence.mode(0, index.x).overlap;
    const Real* y = influence.mode(1, index.y).overlap;
    const Real* z = influence.mode(2, index.z).overlap;
    return {x[1] * y[0] * z[0], x[0] * y[1] * z[0], x[0] * y[0] * z[1],
            x[2] * y[0] * z[0], x[0] * y[2] * z[0], x[0] * y[0] * z[2]};
  }

  TESSERA_DEVICE void write_spectra(int point, Complex<Real> charge,
                                    const Response& response) const {
    const Field field = this->field;
    const Tensor<Real>& w = response.virial;
    const Vec3<Real> factors = field == Field::gradient    ? response.gradient
                               : field == Field::potential ? Vec3<Real>{response.potential, 0, 0}
                               : field == Field::virial_diagonal ? Vec3<Real>{w.xx, w.yy, w.zz}
                                                                 : Vec3<Real>{w.xy, w.xz, w.yz};
    if (field == Field::gradient) charge = {-charge.im, charge.re};
    const std::size_t stride = this->block.points();
    for (int k = 0; k < meshes_of(mesh, field); ++k) {
      this->spectra[k * stride + point] = {charge.re * factors[k], charge.im * factors[k]};
    }
  }

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int point = thread.global_index();
    Sums<double> sums{};
    Sums<double> self_force{};
    if (point < this->block.points()) {
      const Vec3i size = mesh.size;
      const Vec3i index = this->block.first + unflatten(point, this->block.size);
      const Complex<Real> charge = load(this->charge + point);
      const Response response = influence.symmetric_response(index);
      if (this->spectra != nullptr) write_spectra(point, charge, response);

      const bool has_mirror = index.x > 0 && 2 * index.x < size.x;
      if (this->sums != nullptr) {
        const double weight = (has_mirror ? 1 : 0.5) * mesh.potential_unit() * mesh.charge_unit *
                              (square(charge.re) + square(charge.im));
        sums = {weight * response.potential, 0, response.virial.template as<double>() * weight};
      }
      if (this->self_force != nullptr) {
        Tensor<Real> weights = self_force_weights(index);
        if (has_mirror) {
          weights += self_force_weights(
              {size.x - index.x, (size.y - index.y) % size.y, (size.z - index.z) % size.z});
        }
        self_force.virial = (weights * response.potential).template as<double>();
      }
    }
    if (this->sums != nullptr) add_sums(thread, this->sums, sums);
    if (this->self_force != nullptr) add_sums(thread, this->self_force, self_force);
  }
};

}  // namespace

template <class Real>
void solve_poisson(Stream& stream, const Solve<Real>& solve) {
  launch_threads(stream, solve.block.points(),
                 SolvePoisson<Real>{solve, Influence<Real>::of(solve.mesh, solve.modes)});
}

template void solve_poisson(Stream&, const Solve<float>&);
template void solve_poisson(Stream&, const Solve<double>&);

}  // namespace tessera
