#pragma once

#include "lib/ace/harmonics.h"
#include "lib/ace/views.h"
#include "lib/force/add_sums.h"
#include "lib/force/force_term.h"

namespace tessera {

// A warp pushes an atom's neighbours with the gradient of that atom's energy, a lane a neighbour.
// For each l a lane first sums the weights over the radial functions, so the harmonics and their
// gradients are each used once.
template <class Real, int highest_l>
struct PushNeighbors {
  static constexpr int warps = 4;
  static constexpr int block_size = warps * warp_size;
  static constexpr int resident_blocks = std::is_same_v<Real, float> && highest_l < 8 ? 4 : 2;
  // This many are loaded before the first is used.
  static constexpr int cubics_at_once = 24 / sizeof(Real);

  AceTables<Real> tables;
  AceChunk<Real> chunk;
  Vec4<Real>* forces;
  Outputs outputs;

  // One lane's way through the splines and the weights, and what it has summed.
  struct Walk {
    Harmonics<Real, highest_l> harmonics;
    const Cubic<Real>* cubics;
    const Quad<Real>* weights;
    Real fraction;
    Real by_fraction;
    Vec3<Real> by_direction;
  };

  template <int l>
  TESSERA_DEVICE void add_orders(Walk& walk) const {
    constexpr int count = 2 * l + 1;
    Real with_values[count] = {};
    Real with_slopes[count] = {};
#pragma unroll 1
    for (int left = tables.layout.functions_of[l]; left > 0; left -= cubics_at_once) {
      Cubic<Real> cubics[cubics_at_once] = {};
#pragma unroll
      for (int k = 0; k < cubics_at_once; ++k) {
        if (k < left) cubics[k] = load(walk.cubics + k);
      }
#pragma unroll
      for (int k = 0; k < cubics_at_once; ++k) {
        if (k >= left) break;
        const Sloped<Real> radial = cubics[k].at(walk.fraction);
        Quad<Real> weights[quads_of(l)];
#pragma unroll
        for (int quad = 0; quad < quads_of(l); ++quad)
          weights[quad] = load(walk.weights + k * quads_of(l) + quad);
#pragma unroll
        for (int m = 0; m < count; ++m) {
          const Real weight = weights[m / quad_size].part[m % quad_size];
          with_values[m] += weight * radial.value;
          with_slopes[m] += weight * radial.slope;
        }
      }
      const int done = min(left, +cubics_at_once);
      walk.cubics += done;
      walk.weights += done * quads_of(l);
    }
    walk.harmonics.template advance<l>();
#pragma unroll
    for (int m = 0; m < count; ++m)
      walk.by_fraction += with_slopes[m] * walk.harmonics.template value<l>(m);
    walk.by_direction += walk.harmonics.template gradient<l>(with_values);
    if constexpr (l < highest_l) {
      if (l < tables.layout.highest_l) add_orders<l + 1>(walk);
    }
  }

  TESSERA_DEVICE Vec3<Real> force_on(int atom, int element, int neighbor_element,
                                     const Vec4<Real>& separation, Real pull) const {
    const Vec3<Real> direction = separation.xyz;
    const BondSpline<Real> bond = tables.bond(element, neighbor_element);
    const SplinePlace<Real> place = tables.place(bond, separation.w);
    const auto* weights =
        reinterpret_cast<const Quad<Real>*>(chunk.weights_of(tables.layout, atom));
    Walk walk{Harmonics<Real, highest_l>(direction),
              tables.cubics + place.first_cubic,
              weights + neighbor_element * tables.layout.quads,
              place.fraction,
              0,
              {}};
    add_orders<0>(walk);
    const Vec3<Real> angular = walk.by_direction * reciprocal(separation.w);
    const Real radial = walk.by_fraction * bond.per_step + pull;
    return direction * (dot(angular, direction) - radial) - angular;
  }

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = thread.block() * warps + thread.warp();
    if (atom >= chunk.atoms) return;
    const AceSite site = load(chunk.sites + atom);
    if (site.neighbors == 0) return;
    const NearestPull<Real> pull = load(chunk.pulls + atom);
    const auto scale = static_cast<Real>(outputs.scale);
    Vec3<Real> total{};
    Tensor<Real> virial{};
#pragma unroll 1
    for (int index = thread.lane(); index < site.neighbors; index += warp_size) {
      const Vec4<Real> separation = load(chunk.separations + chunk.first_neighbor(atom) + index);
      const AceNeighbor neighbor = load(chunk.neighbors + chunk.first_neighbor(atom) + index);
      const Vec3<Real> force = force_on(atom, site.element, neighbor.element, separation,
                                        index == pull.neighbor ? pull.slope : 0);
      atomic_add(forces + neighbor.source, force * scale);
      total -= force;
      const Tensor<Real> part = outer(separation.xyz * separation.w, force);
      virial += part;
      if (outputs.atom_sums != nullptr) {
        atomic_add(&outputs.atom_sums[neighbor.source].virial,
                   part.template as<double>() * (outputs.scale / 2));
      }
    }
    total = warp_sum(thread, total);
    if (thread.lane() == 0) atomic_add(forces + chunk.first_atom + atom, total * scale);
    if (outputs.request.any())
      add_sums(thread, outputs.accumulator, Sums<Real>{0, 0, virial}, outputs.scale);
    if (outputs.atom_sums != nullptr)
      add_atom_sums(outputs.atom_sums + chunk.first_atom + atom, Real{0}, virial,
                    outputs.scale / 2);
  }
};

}  // namespace tessera
