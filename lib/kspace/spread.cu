// A block takes one patch of the mesh, and a thread one of its atoms. Charges collect in a shared
// copy of the patch, which then goes to the brick with one atomic a point. That copy is
// fixed-point, since shared memory adds 32-bit integers natively and all else only in a retry loop.
#include "lib/kspace/spread.h"

#include "lib/atoms/raise_interrupt.h"
#include "lib/kspace/stencil.h"

namespace tessera {
namespace {

template <class Real, int order>
struct SpreadCharges {
  static constexpr int block_size = 256;
  static constexpr int resident_blocks = 3;
  static constexpr int side = MeshOrder::patch_side + 2 * Mesh::drift_cells + order - 1;
  static constexpr int points = side * side * side;

  struct Shared {
    int whole[points];
    // Double has a second word, of 2^-32 units.
    unsigned fraction[std::is_same_v<Real, double> ? points : 1];

    TESSERA_DEVICE void clear(int point) {
      whole[point] = 0;
      if constexpr (std::is_same_v<Real, double>) fraction[point] = 0;
    }

    TESSERA_DEVICE void add(int point, Real units) {
      if constexpr (std::is_same_v<Real, double>) {
        const std::int64_t both = round_to_int64(units * 0x1p32);
        const auto low = static_cast<unsigned>(both);
        const bool carries = atomic_add(fraction + point, low) > ~low;
        atomic_add(whole + point, static_cast<int>(both >> 32) + (carries ? 1 : 0));
      } else {
        atomic_add(whole + point, round_to_int(units));
      }
    }

    TESSERA_DEVICE Real units(int point) const {
      if constexpr (std::is_same_v<Real, double>) return whole[point] + fraction[point] * 0x1p-32;
      return static_cast<Real>(whole[point]);
    }
  };

  Mesh mesh;
  Charges<Real> charges;
  MeshOrder::View sorted;
  double half_skin;
  Real* brick;
  Interrupt* interrupt;

  template <class Add>
  static TESSERA_DEVICE void for_each_point(Vec3<Real> fraction, Real charge, Add add) {
    const auto x = Spline<Real, order>::at(fraction.x);
    const auto y = Spline<Real, order>::at(fraction.y);
    const auto z = Spline<Real, order>::at(fraction.z);
#pragma unroll
    for (int k = 0; k < order; ++k) {
#pragma unroll
      for (int j = 0; j < order; ++j) {
        const Real row = charge * z.weight[k] * y.weight[j];
#pragma unroll
        for (int i = 0; i < order; ++i) add(Vec3i{i, j, k}, row * x.weight[i]);
      }
    }
  }

  // The slow path, for an atom that has drifted out of its patch.
  TESSERA_DEVICE void spread_to_brick(const MeshLocation& at, Real charge) const {
    const Brick layout = mesh.brick();
    const Vec3i first = at.first_point(mesh);
    const Vec3<Real> fraction = at.fraction.as<Real>();
    const Spline<Real, order> along[] = {Spline<Real, order>::at(fraction.x),
                                         Spline<Real, order>::at(fraction.y),
                                         Spline<Real, order>::at(fraction.z)};
#pragma unroll 1
    for (int point = 0; point < order * order * order; ++point) {
      const Vec3i step = unflatten(point, {order, order, order});
      atomic_add(
          brick + layout.index(first + step),
          charge * along[0].weight[step.x] * along[1].weight[step.y] * along[2].weight[step.z]);
    }
  }

  // Above or below a slab an atom would meet the mesh's next image, which no correction removes.
  TESSERA_DEVICE bool outside_slab(Vec3d position) const {
    const Box& box = *mesh.box;
    if (box.periodic.z != 0) return false;
    const double allowed = half_skin + box.cell.zz * mesh.slab_factor / mesh.size.z;
    return position.z < box.lo.z - allowed || position.z > box.lo.z + box.cell.zz + allowed;
  }

  TESSERA_DEVICE void operator()(Thread thread, Shared& shared) const {
    const int begin = sorted.patch_start[thread.block()];
    const int end = sorted.patch_start[thread.block() + 1];
    if (begin == end) return;
    for (int point = thread.index(); point < points; point += block_size) shared.clear(point);
    thread.sync_block();

    // Even with all of the patch's charge on one point, the sum fits.
    const Real peak =
        Spline<Real, order>::at(order % 2 == 1 ? Real{0.5} : Real{0}).weight[(order - 1) / 2];
    const Real scale = Real{2.1e9} / (peak * peak * peak * static_cast<Real>(end - begin));

    const Vec3i corner = unflatten(thread.block(), sorted.patches) * MeshOrder::patch_side;
    constexpr Vec3i drift{Mesh::drift_cells, Mesh::drift_cells, Mesh::drift_cells};
    constexpr Vec3i patch{MeshOrder::patch_side, MeshOrder::patch_side, MeshOrder::patch_side};
    const Vec3i first_cell = mesh.home.first + corner - drift;
    const Vec3i cells = min(patch, mesh.home.size - corner) + drift * 2;

    for (int k = begin + thread.index(); k < end; k += block_size) {
      const int atom = load(sorted.atoms + k);
      const Vec3d position = load(charges.position + atom);
      const double whole_charge = load(charges.atoms.charge + atom);
      if (!mesh.counts(whole_charge)) continue;
      const auto charge = static_cast<Real>(whole_charge * (1 / mesh.charge_unit));
      if (outside_slab(position)) {
        raise_interrupt(interrupt, InterruptCause::outside_mesh, charges.atoms.id[atom]);
        continue;
      }
      if (charge == 0) continue;
      const MeshLocation at = MeshLocation::of(mesh, position);

      bool inside = true;
      const auto nearest = [&](int cell, int count, int period) {
        cell += cell < 0 ? period : (cell >= count ? -period : 0);
        inside = inside && cell >= 0 && cell < count;
        return cell;
      };
      const Vec3i cell{nearest(at.cell.x - first_cell.x, cells.x, mesh.size.x),
                       nearest(at.cell.y - first_cell.y, cells.y, mesh.size.y),
                       nearest(at.cell.z - first_cell.z, cells.z, mesh.size.z)};
      if (!inside) {
        spread_to_brick(at, charge);
        continue;
      }
      const int first = (cell.z * side + cell.y) * side + cell.x;
      for_each_point(at.fraction.as<Real>(), charge * scale, [&](Vec3i step, Real share) {
        shared.add(first + (step.z * side + step.y) * side + step.x, share);
      });
    }
    thread.sync_block();

    const Brick layout = mesh.brick();
    const int below = mesh.stencil_below();
    const Real unit = 1 / scale;
    for (int point = thread.index(); point < points; point += block_size) {
      const Real charge = shared.units(point);
      if (charge == 0) continue;
      const Vec3i at =
          first_cell - Vec3i{below, below, below} + unflatten(point, {side, side, side});
      atomic_add(brick + layout.index(at), charge * unit);
    }
  }
};

}  // namespace

template <class Real>
void spread_charges(Stream& stream, const System& system, const Mesh& mesh,
                    const MeshOrder::View& order, const Charges<Real>& charges, Real* brick) {
  with_order(mesh.order, [&](auto stencil) {
    launch(
        stream, order.patch_count(),
        SpreadCharges<Real, decltype(stencil)::value>{
            mesh, charges, order, system.slots.ranges().skin / 2, brick, system.interrupt.data()});
  });
}

template void spread_charges(Stream&, const System&, const Mesh&, const MeshOrder::View&,
                             const Charges<float>&, float*);
template void spread_charges(Stream&, const System&, const Mesh&, const MeshOrder::View&,
                             const Charges<double>&, double*);

}  // namespace tessera
