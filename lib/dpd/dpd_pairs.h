#pragma once

#include "lib/dpd/dpd.h"
#include "lib/dpd/pair_noise.h"
#include "lib/pair/large_kernel.h"

namespace tessera {

template <class Real>
struct alignas(16) DpdCoefficients {
  Real repulsion, friction, noise, inverse_cutoff;
};

// Indexed by PairKind.
template <class Real>
struct DpdWeights {
  SpecialWeights<Real> special;
  Real noise[4];
};

template <class Real>
struct DpdPotential {
  int types;
  Real reach_sq;  // of the type pair that reaches furthest
  DpdCoefficients<Real> first;
  const DpdCoefficients<Real>* coefficients;
  DpdWeights<Real> weights;
  Real coulomb_constant;
  SlaterCoulomb<Real> coulomb;
  const Real* coulomb_cutoffs_sq;
};

// The DPD kernel. Each atom has 1 to 32 lanes, which share its neighbours. Every pair is computed
// from both sides, with the same noise. A lane takes four neighbours at a time: it loads their
// positions, and then the velocities of only those in range, which are under half.
template <class Real, bool charged, bool tallies>
struct DpdPairs {
  static constexpr int block_size = 128;
  // The usual kernel fits in 64 registers without spilling. The others do not.
  static constexpr int resident_blocks =
      std::is_same_v<Real, float> && !charged && !tallies ? 8 : 1;
  static constexpr int batch = NeighborBatch::size;
  // The CPU skips a closer pair, since beads may coincide. This also skips the list's padding.
  static constexpr Real closest_sq = 1e-20;

  int atoms;
  bool has_weighted_pairs;
  DpdPotential<Real> potential;
  AtomList::View list;
  PairAtoms::View<Real> slots;
  const SlotMotion<Real>* motions;
  const double* noise_scale;
  Vec4<Real>* force;
  Outputs outputs;

  struct Bead {
    PairAtom<Real> atom;
    SlotMotion<Real> motion;
    int row;
    Real noise_scale;
  };

  struct Partner {
    Vec3<Real> separation;
    Real r_squared;
    bool near;
    Real charge_product;
    SlotMotion<Real> motion;
    int type;
  };

  // `general` is off for one atom type without special pairs, which spares two loads a pair.
  template <bool general>
  TESSERA_DEVICE void add_pair(const Bead& own, const Partner& other, PairKind kind,
                               LaneTotals<Real>& total) const {
    const auto pair = static_cast<unsigned>(own.row + other.type);
    const DpdCoefficients<Real> c = general ? load(potential.coefficients + pair) : potential.first;
    const auto special = static_cast<unsigned>(kind) % 4;
    const Real weight = general ? potential.weights.special.vdw[special] : 1;
    const Real noise_weight = general ? potential.weights.noise[special] : 1;

    const auto r = Distance<Real>::from_squared(other.r_squared);
    const Vec3<Real> d = other.separation;
    const Real fade = max(Real{0}, 1 - r.value() * c.inverse_cutoff);
    const Real radial_velocity = dot(d, own.motion.velocity - other.motion.velocity) * r.inverse;
    const Real kick =
        c.noise * own.noise_scale * pair_noise<Real>(own.motion.word, other.motion.word);
    const Real push =
        weight * (c.repulsion - c.friction * fade * radial_velocity) + noise_weight * kick;
    Real force_over_r = other.near ? push * fade * r.inverse : 0;
    if constexpr (tallies) {
      const Real energy = weight * c.repulsion * square(fade) * reciprocal(2 * c.inverse_cutoff);
      total.sums.energy += other.near ? energy : 0;
    }

    // Most beads have no charge.
    if constexpr (charged) {
      if (other.charge_product != 0 && r.squared < load(potential.coulomb_cutoffs_sq + pair)) {
        const Interaction<Real> electric = potential.coulomb(
            r, {1}, other.charge_product, potential.weights.special.coulomb[special]);
        force_over_r += electric.force_over_r;
        total.sums.coulomb_energy += electric.energy;
      }
    }
    total.force += d * force_over_r;
    if constexpr (tallies) total.sums.virial += outer(d, d * force_over_r);
  }

  template <bool general>
  TESSERA_DEVICE LaneTotals<Real> sum_neighbors(const ListLane& lane) const {
    LaneTotals<Real> total{};
    const int batches = lane.batches(list);
    if (batches == 0) return total;
    const NeighborBatch* column = list.column(lane.index);
    NeighborBatch next = load(column);
    const Bead own{load(slots.atoms + lane.atom), load(motions + lane.atom),
                   general ? load(&slots.info[lane.atom].type) * potential.types : 0,
                   static_cast<Real>(load(noise_scale))};
    const Real charge = own.atom.charge * potential.coulomb_constant;

#pragma unroll 1
    for (int left = batches; left > 0; --left) {
      const NeighborBatch neighbors = next;
      std::uint32_t slot[batch];
      PairAtom<Real> atom[batch];
#pragma unroll
      for (int k = 0; k < batch; ++k) {
        slot[k] = general ? neighbors.entry[k].slot() : neighbors.entry[k].bits;
        atom[k] = load(slots.atoms + slot[k]);
      }
      column += warp_size;
      if (left > 1) next = load(column);

      Partner partner[batch]{};
#pragma unroll
      for (int k = 0; k < batch; ++k) {
        Partner& other = partner[k];
        other.separation = own.atom.relative_to(atom[k], slots.resolution);
        other.r_squared = norm_sq(other.separation);
        other.near = other.r_squared < potential.reach_sq && other.r_squared >= closest_sq;
        const bool filler = slot[k] == static_cast<std::uint32_t>(lane.atom);
        if (charged && !filler) other.charge_product = charge * atom[k].charge;
        if (other.near) other.motion = load(motions + slot[k]);
        if (general && (other.near || other.charge_product != 0)) {
          other.type = load(&slots.info[slot[k]].type);
        }
      }
#pragma unroll
      for (int k = 0; k < batch; ++k) {
        add_pair<general>(own, partner[k], neighbors.entry[k].kind(), total);
      }
    }
    return total;
  }

  // For LargePairForces.
  TESSERA_DEVICE LaneTotals<Real> operator()(SlotPair pair) const {
    const Bead own{load(slots.atoms + pair.first), load(motions + pair.first),
                   load(&slots.info[pair.first].type) * potential.types,
                   static_cast<Real>(load(noise_scale))};
    const int slot = pair.second.slot();
    const PairAtom<Real> atom = load(slots.atoms + slot);
    const Vec3<Real> d = own.atom.relative_to(atom, slots.resolution);
    const Partner other{d,
                        norm_sq(d),
                        norm_sq(d) >= closest_sq,
                        own.atom.charge * potential.coulomb_constant * atom.charge,
                        load(motions + slot),
                        load(&slots.info[slot].type)};
    LaneTotals<Real> total{};
    add_pair<true>(own, other, pair.second.kind(), total);
    return total;
  }

  TESSERA_DEVICE void operator()(Thread thread) const {
    const ListLane lane(thread, block_size, list);
    if (outputs.part != Part::whole) {
      const int first = thread.shuffle(lane.atom, 0);
      if (first >= atoms || !outputs.covers(load(list.near_ghosts + first / warp_size) != 0))
        return;
    }
    const bool active = lane.atom < atoms;
    LaneTotals<Real> total{};
    if (active) {
      const bool general = charged || has_weighted_pairs || potential.types > 1;
      total = general ? sum_neighbors<true>(lane) : sum_neighbors<false>(lane);
    }
    lane.add_results<tallies>(thread, active, total.force, total.sums, force, outputs);
  }
};

}  // namespace tessera
