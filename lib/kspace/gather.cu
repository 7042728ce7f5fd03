// One thread takes one atom. Atoms come in mesh order, so a warp's stencils overlap in the cache.
#include "lib/kspace/gather.h"

#include "lib/kspace/stencil.h"
#include "lib/runtime/kernel.h"

namespace tessera {
namespace {

// With `differentiate`, takes the gradient of the first mesh instead of the values of all three.
template <class Real, int order, bool differentiate>
struct GatherField : Gather<Real> {
  using Gather<Real>::mesh;
  using Weights = Spline<Real, order>;

  TESSERA_DEVICE Vec3<Real> interpolate(const MeshLocation& at) const {
    const Brick layout = mesh.brick();
    const Vec4<Real>* first = this->brick + layout.index(at.first_point(mesh));
    const Vec3<Real> fraction = at.fraction.as<Real>();
    const Weights x = Weights::at(fraction.x);
    const Weights y = Weights::at(fraction.y);
    const Weights z = Weights::at(fraction.z);
    const Weights x_slope = Weights::slope_at(fraction.x);
    const Weights y_slope = Weights::slope_at(fraction.y);
    const Weights z_slope = Weights::slope_at(fraction.z);

    Vec3<Real> total{};
#pragma unroll
    for (int k = 0; k < order; ++k) {
#pragma unroll
      for (int j = 0; j < order; ++j) {
        const Vec4<Real>* row = first + (k * layout.size.y + j) * layout.size.x;
        Vec3<Real> sum{};
#pragma unroll
        for (int i = 0; i < order; ++i) {
          if constexpr (differentiate) {
            sum += Vec3<Real>{x_slope.weight[i], x.weight[i], x.weight[i]} * load(&row[i].xyz.x);
          } else {
            sum += load(row + i).xyz * x.weight[i];
          }
        }
        const Real across = y.weight[j] * z.weight[k];
        total += differentiate ? sum * Vec3<Real>{across, y_slope.weight[j] * z.weight[k],
                                                  y.weight[j] * z_slope.weight[k]}
                               : sum * across;
      }
    }
    return total;
  }

  TESSERA_DEVICE void operator()(int rank) const {
    const int atom = load(this->sorted_atoms + rank);
    const Charges<Real>& charges = this->charges;
    const double charge = mesh.counted(load(charges.atoms.charge + atom));
    if (charge == 0) return;
    const MeshLocation at = MeshLocation::of(mesh, load(charges.position + atom));
    const Vec3d energy = interpolate(at).template as<double>() * (charge * mesh.potential_unit());

    if (this->atom_sums == nullptr) {
      Vec3d force = differentiate
                        ? -energy * mesh.box->inverse_cell.diagonal() * mesh.cells_per_box()
                        : -energy * mesh.g_ewald;
      if (!mesh.z_force) force.z = 0;
      atomic_add(charges.force + atom, force.as<Real>());
      return;
    }
    const Vec3d half = energy * 0.5;
    AtomSums& sums = this->atom_sums[atom];
    if (this->field == Field::potential) sums.energy += half.x;
    if (this->field == Field::virial_diagonal) sums.virial += {half.x, half.y, half.z, 0, 0, 0};
    if (this->field == Field::virial_shear) sums.virial += {0, 0, 0, half.x, half.y, half.z};
  }
};

}  // namespace

template <class Real>
void gather_field(Stream& stream, const Gather<Real>& gather) {
  with_order(gather.mesh.order, [&](auto stencil) {
    constexpr int order = decltype(stencil)::value;
    const int count = gather.charges.atoms.count;
    if (gather.atom_sums == nullptr && gather.field == Field::potential) {
      for_each(stream, count, GatherField<Real, order, true>{gather});
    } else {
      for_each(stream, count, GatherField<Real, order, false>{gather});
    }
  });
}

template void gather_field(Stream&, const Gather<float>&);
template void gather_field(Stream&, const Gather<double>&);

}  // namespace tessera
