#pragma once

#include "lib/kspace/modes.h"
#include "lib/runtime/kernel.h"

namespace tessera {

// PPPM's influence function, for the kernels that work on a spectrum. It is evaluated
// from the device's box, which costs less than reading a stored one and follows a barostat for
// free.
template <class Real>
struct Influence {
  Mesh mesh;
  const Mode<Real>* modes;
  Vec3d aliases_per_length;

  static Influence of(const Mesh& mesh, const Mode<Real>* modes) {
    const double range = mesh.g_ewald / pi * std::pow(-std::log(1e-7), 0.25);
    return {mesh, modes, {range / mesh.size.x, range / mesh.size.y, range / mesh.size.z}};
  }

  // The influence function, and its products with what each field multiplies it by.
  struct Response {
    Real potential;
    Vec3<Real> gradient;
    Tensor<Real> virial;
  };

  // Rows of the reciprocal cell over g_ewald.
  struct Reciprocal {
    Vec3<Real> x, y, z;

    TESSERA_DEVICE Vec3<Real> wave_vector(Vec3i numbers) const {
      const Vec3<Real> m = numbers.as<Real>();
      return x * m.x + y * m.y + z * m.z;
    }
  };

  TESSERA_DEVICE Reciprocal reciprocal_cell() const {
    const Triangular& m = mesh.box->inverse_cell;
    const double unit = 2 * pi / mesh.g_ewald;
    return {(Vec3d{m.xx, m.xy, m.xz} * unit).as<Real>(), (Vec3d{0, m.yy, m.yz} * unit).as<Real>(),
            (Vec3d{0, 0, m.zz} * (unit / mesh.slab_factor)).template as<Real>()};
  }

  // The CPU's choice of how many aliases to sum on each side. That grows with the box, without
  // bound in one that blows up, but beyond 16 the stencil leaves nothing of them.
  TESSERA_DEVICE Vec3i alias_range() const {
    if (mesh.analytic_gradient) return {};
    const Triangular& h = mesh.box->cell;
    const Triangular span{h.xx, h.yy, h.zz, std::fabs(h.xy), std::fabs(h.xz), std::fabs(h.yz)};
    const Vec3d range = span.transpose_times(aliases_per_length) * Vec3d{1, 1, mesh.slab_factor};
    const auto bounded = [](double aliases) {
      return aliases < 16 ? static_cast<int>(aliases) : 16;
    };
    return {bounded(range.x), bounded(range.y), bounded(range.z)};
  }

  TESSERA_DEVICE const Mode<Real>& mode(int axis, int index) const {
    return modes[index + (axis > 0 ? mesh.size.x : 0) + (axis > 1 ? mesh.size.y : 0)];
  }

  TESSERA_DEVICE Real stencil_sq(int axis, int index, int number) const {
    if (number == 0) return 1;
    const Real angle =
        static_cast<Real>(pi) * static_cast<Real>(number) / static_cast<Real>(mesh.size[axis]);
    const Real factor = square(mode(axis, index).sine / angle);
    Real power = factor;
    for (int k = 1; k < mesh.order; ++k) power *= factor;
    return power;
  }

  TESSERA_DEVICE Response respond(Vec3i index, Vec3i numbers) const {
    const Reciprocal cell = reciprocal_cell();
    const Vec3i range = alias_range();
    const Vec3<Real> k = cell.wave_vector(numbers);
    Real sum = 0;
    for (int z = -range.z; z <= range.z; ++z) {
      for (int y = -range.y; y <= range.y; ++y) {
        for (int x = -range.x; x <= range.x; ++x) {
          const Vec3i alias = numbers + Vec3i{x, y, z} * mesh.size;
          const Vec3<Real> q = cell.wave_vector(alias);
          sum += dot(k, q) / norm_sq(q) * std::exp(-norm_sq(q) / 4) *
                 stencil_sq(0, index.x, alias.x) * stencil_sq(1, index.y, alias.y) *
                 stencil_sq(2, index.z, alias.z);
        }
      }
    }
    const Real influence = sum / norm_sq(k) * mode(0, index.x).inverse_alias_sum_sq *
                           mode(1, index.y).inverse_alias_sum_sq *
                           mode(2, index.z).inverse_alias_sum_sq;
    const Tensor<Real> identity{1, 1, 1, 0, 0, 0};
    return {influence, k * influence,
            (identity + outer(k, k * (-2 / norm_sq(k) - Real{0.5}))) * influence};
  }

  // The CPU keeps the real part of complex transforms in which a Nyquist wave number is always
  // -n/2. With real transforms that is the mean over its two signs.
  TESSERA_DEVICE Response symmetric_response(Vec3i index) const {
    if (index == Vec3i{}) return {};
    Vec3i numbers{};
    Vec3i flipped{};
    for (int axis = 0; axis < 3; ++axis) {
      numbers.set(axis, wave_number(index[axis], mesh.size[axis]));
      flipped.set(axis, 2 * index[axis] == mesh.size[axis] ? index[axis] : numbers[axis]);
    }
    const int signs = flipped == numbers ? 1 : 2;
    const Real weight = signs == 1 ? Real{1} : Real{0.5};
    Response mean{};
    for (int sign = 0; sign < signs; ++sign) {
      const Response one = respond(index, select(sign == 0, numbers, flipped));
      mean = {mean.potential + one.potential * weight, mean.gradient + one.gradient * weight,
              mean.virial + one.virial * weight};
    }
    return mean;
  }
};

}  // namespace tessera
