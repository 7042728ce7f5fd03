#pragma once

#include "lib/atoms/raise_interrupt.h"
#include "lib/ellipsoid/form_lists.h"
#include "lib/ellipsoid/pair_geometry.h"
#include "lib/ellipsoid/vector_sums.h"
#include "lib/force/add_sums.h"
#include "lib/force/force_torque.h"
#include "lib/pair/potential.h"

namespace tessera {

// The kernel arguments that the three forms share.
template <class Potential>
struct FormInputs {
  using Real = typename Potential::Real;

  Potential potential;
  int types;
  const FormCoefficients<Real>* coefficients;
  SpecialWeights<Real> weights;
  Real force_scale;  // tallies are scaled in double, where a tiny factor loses nothing
  Real per_length;   // converts to the unit of the coefficients and the bodies
  PairAtoms::View<Real> slots;
  const int* ids;
  const typename Potential::Body* bodies;
  VectorSums<Real> force, torque;
  Outputs outputs;
  Interrupt* interrupt;
};

// The pair kernel for one form. A thread computes one pair at a time, and adds to the second
// particle atomically. A warp first sums the first particle's side over each run of its pairs. A
// block takes a slab of the list, whose particles then stay in its cache.
template <class Potential, Form form>
struct FormPairs {
  using Real = typename Potential::Real;
  static constexpr int block_size = 128;
  static constexpr int resident_blocks = Potential::resident_blocks;
  static constexpr int pairs_per_thread = 4;

  FormInputs<Potential> in;
  FormLists::View list;

  TESSERA_DEVICE PairEnergy<Real> energy(int first, int second, Vec3<Real> r,
                                         const FormCoefficients<Real>& c) const {
    if constexpr (form == Form::ellipsoids) {
      return in.potential.of_ellipsoids(load(in.bodies + first), load(in.bodies + second), r, c);
    } else if constexpr (form == Form::ellipsoid_sphere) {
      return in.potential.with_sphere(load(in.bodies + first), r, c);
    } else {
      const Real inverse_sq = reciprocal(norm_sq(r));
      const Real ratio_sq = square(c.sigma) * inverse_sq;
      const Real sixth = ratio_sq * square(ratio_sq);
      const Real strength = 4 * c.epsilon * sixth;
      return {strength * (sixth - 1) - c.offset,
              {r * (strength * (6 - 12 * sixth) * inverse_sq), {}},
              false};
    }
  }

  // Returns what acts on the first particle.
  TESSERA_DEVICE ForceTorque<Real> interact(SlotPair pair, SlotInfo first, Sums<Real>& sums) const {
    const int slot = pair.second.slot();
    const SlotInfo second = load(in.slots.info + slot);
    const FormCoefficients<Real> c = load(in.coefficients + first.type * in.types + second.type);
    const Vec3<Real> r = load(in.slots.atoms + slot)
                             .relative_to(load(in.slots.atoms + pair.first), in.slots.resolution);
    const Vec3<Real> reduced = r * in.per_length;
    const Real weight = in.weights.vdw[static_cast<unsigned>(pair.second.kind())];
    if (norm_sq(reduced) >= c.cutoff_sq || weight == 0) return {};

    const PairEnergy<Real> u = energy(first.source, second.source, reduced, c);
    if (u.singular) {
      raise_interrupt(in.interrupt, InterruptCause::singular_overlap, in.ids[pair.first]);
      return {};
    }
    const Vec3<Real> unscaled_force = u.gradient.by_r * (weight * in.per_length);
    const ForceTorque<Real> own{unscaled_force * in.force_scale,
                                u.gradient.by_rotation * (-weight * in.force_scale)};
    in.force.add(second.source, -own.force);
    if constexpr (form == Form::ellipsoids) {
      in.torque.add(second.source, cross(r, own.force) - own.torque);
    }

    // The force is not central, so the order of the factors matters. This is LAMMPS's.
    const Tensor<Real> virial = outer(-r, unscaled_force);
    sums.energy += weight * u.value;
    sums.virial += virial;
    if (AtomSums* atom_sums = in.outputs.atom_sums) {
      add_atom_sums(atom_sums + first.source, weight * u.value / 2, virial * Real{0.5},
                    in.outputs.scale);
      add_atom_sums(atom_sums + second.source, weight * u.value / 2, virial * Real{0.5},
                    in.outputs.scale);
    }
    return own;
  }

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int slab = thread.block() * block_size * pairs_per_thread;
    const int end = min(load(list.count), slab + block_size * pairs_per_thread);
    const int start = slab + thread.warp() * warp_size;
    if (start >= end) return;

    Sums<Real> sums{};
    SlotPair next = load(list.pairs + min(start + thread.lane(), end - 1));
#pragma unroll 1
    for (int row = start; row < end; row += block_size) {
      const bool active = row + thread.lane() < end;
      const SlotPair pair = next;
      next = load(list.pairs + min(row + block_size + thread.lane(), end - 1));
      // Only a large particle is ever the first as a ghost.
      const SlotInfo first =
          in.types > 1 ? load(in.slots.info + pair.first) : SlotInfo{0, pair.first};
      ForceTorque<Real> own{};
      if (active) own = interact(pair, first, sums);
      if (sum_over_run(thread, pair.first, own)) {
        in.force.add(first.source, own.force);
        if constexpr (form != Form::spheres) in.torque.add(first.source, own.torque);
      }
    }
    if (in.outputs.request.any()) add_sums(thread, in.outputs.accumulator, sums, in.outputs.scale);
  }
};

}  // namespace tessera
