// The kernels of the mesoscale pair styles. In the first, a thread makes one atom's site. In the
// second, each atom has 1 to 32 lanes, which share its neighbours. Every pair is computed from both
// sides, so a lane writes only to its own atom. A pair with a large atom has one thread, which
// takes both sides.
#pragma once

#include "lib/dpd/slot_motions.h"
#include "lib/meso/evaluator.h"
#include "lib/pair/large_sums.h"
#include "lib/pair/list_lane.h"
#include "lib/pair/potential.h"

namespace tessera {

template <class Evaluator>
struct MakeSites {
  AtomStore::View atoms;
  FluidAtoms fluid;
  const typename Evaluator::Material* materials;
  typename Evaluator::Site* sites;

  TESSERA_DEVICE void operator()(int atom) const {
    sites[atom] =
        Evaluator::site(fluid, atom, load(atoms.mass + atom), materials[load(atoms.type + atom)]);
  }
};

template <class Real, class Evaluator, bool tallies>
struct MesoPairs {
  using Site = typename Evaluator::Site;
  using Coefficients = typename Evaluator::Coefficients;
  static constexpr int block_size = 128;
  static constexpr int batch = NeighborBatch::size;
  static constexpr bool compresses = Evaluator::fields.has(field::density_rate);
  static constexpr bool heats = Evaluator::fields.has(field::heating);
  // DPD skips beads that coincide, which have no direction. SPH needs none.
  static constexpr Real closest_sq = Evaluator::has_noise ? 1e-20 : 0;

  AtomStore::View atoms;
  FluidAtoms fluid;
  int types;
  Real reach_sq;  // of the type pair that reaches furthest
  const typename Evaluator::Material* materials;
  const Coefficients* coefficients;
  SpecialWeights<Real> weights;
  AtomList::View list;
  PairAtoms::View<Real> slots;
  const Site* sites;  // of owned and remote atoms; a ghost has its source's
  const SlotMotion<Real>* motions;
  const double* noise_scale;
  const StepLog* step_log;
  int groups, interval;
  Vec4<Real>* force;
  Outputs outputs;

  TESSERA_DEVICE Site site_of(int atom) const {
    if constexpr (std::is_empty_v<Site>) {
      return {};
    } else {
      return load(sites + atom);
    }
  }

  // What the pairs of one slot share.
  struct Centre {
    PairAtom<Real> place;
    Site site;
    const Coefficients* row;
    SlotMotion<Real> motion;
    Real noise_scale;
  };

  TESSERA_DEVICE Centre centre_of(int slot, int atom, int type) const {
    Centre own{load(slots.atoms + slot), site_of(atom), coefficients + type * types, {}, 0};
    if constexpr (Evaluator::has_noise) {
      own.motion = load(motions + slot);
      own.noise_scale = static_cast<Real>(load(noise_scale));
    }
    return own;
  }

  TESSERA_DEVICE void add_pair(const Centre& own, Neighbor neighbor, const PairAtom<Real>& place,
                               SlotInfo info, MesoTotals<Real>& total) const {
    MesoPair<Real> pair{};
    pair.separation = own.place.relative_to(place, slots.resolution);
    pair.r_squared = norm_sq(pair.separation);
    if (pair.r_squared >= reach_sq || pair.r_squared < closest_sq) return;
    const Coefficients c = load(own.row + info.type);
    const Site other_site = site_of(info.source);
    if constexpr (Evaluator::has_noise) {
      const SlotMotion<Real> motion = load(motions + neighbor.slot());
      pair.velocity = own.motion.velocity - motion.velocity;
      pair.word = own.motion.word;
      pair.other_word = motion.word;
      pair.noise_scale = own.noise_scale;
    }
    pair.weight = weights.vdw[static_cast<unsigned>(neighbor.kind()) % 4];
    pair.other_mass = atoms.mass + info.source;
    if (pair.r_squared < c.cutoff_sq) Evaluator::add(pair, own.site, other_site, c, total);
  }

  TESSERA_DEVICE MesoTotals<Real> sum_neighbors(const ListLane& lane) const {
    const Centre own = centre_of(lane.atom, lane.atom, load(atoms.type + lane.atom));
    MesoTotals<Real> total{};
    lane.for_each_batch(list, lane.batches(list), [&](const NeighborBatch& neighbors) {
      PairAtom<Real> others[batch];
      SlotInfo infos[batch];
#pragma unroll
      for (int k = 0; k < batch; ++k) {
        others[k] = load(slots.atoms + neighbors.entry[k].slot());
        infos[k] = load(slots.info + neighbors.entry[k].slot());
      }
#pragma unroll
      for (int k = 0; k < batch; ++k) {
        if (neighbors.entry[k].slot() != lane.atom)
          add_pair(own, neighbors.entry[k], others[k], infos[k], total);
      }
    });
    return total;
  }

  // What one pair gives to `slot`, which may be a ghost.
  TESSERA_DEVICE MesoTotals<Real> side(int slot, Neighbor other) const {
    const SlotInfo info = load(slots.info + slot);
    MesoTotals<Real> total{};
    add_pair(centre_of(slot, info.source, info.type), other, load(slots.atoms + other.slot()),
             load(slots.info + other.slot()), total);
    return total;
  }

  // For LargePairForces, if the evaluator gives only forces.
  TESSERA_DEVICE LaneTotals<Real> operator()(SlotPair pair) const {
    const MesoTotals<Real> total = side(pair.first, pair.second);
    return {total.force, total.sums};
  }

  TESSERA_DEVICE bool is_due() const {
    return !Evaluator::sets_density || interval == 1 || load(&step_log->step) % interval == 0;
  }

  TESSERA_DEVICE bool is_summed(int atom) const {
    return (load(atoms.groups + atom) & groups) != 0 &&
           materials[load(atoms.type + atom)].is_summed;
  }

  // Sub-styles run one after another, so this needs no atomics.
  TESSERA_DEVICE void update_fluid(Thread thread, const ListLane& lane,
                                   const MesoTotals<Real>& total) const {
    const int atom = lane.atom;
    const bool writes = atom < atoms.count && lane.share == 0 && !outputs.request.discards_forces;
    if constexpr (heats) {
      const Real heating = lane.sum_over_atom(thread, total.heating);
      if (writes) fluid.heating[atom] += heating;
    }
    if constexpr (compresses) {
      const Real rate = lane.sum_over_atom(thread, total.density);
      if (writes) fluid.density_rate[atom] += rate;
    }
    if constexpr (Evaluator::sets_density) {
      const Real density = lane.sum_over_atom(thread, total.density);
      if (!writes || !is_summed(atom)) return;
      fluid.density[atom] =
          load(atoms.mass + atom) * materials[load(atoms.type + atom)].own_weight + density;
    }
  }

  TESSERA_DEVICE void operator()(Thread thread) const {
    if (!is_due()) return;
    const ListLane lane(thread, block_size, list);
    const bool active = lane.atom < atoms.count;
    MesoTotals<Real> total{};
    if (active) total = sum_neighbors(lane);
    update_fluid(thread, lane, total);
    if constexpr (Evaluator::pushes)
      lane.add_results<tallies>(thread, active, total.force, total.sums, force, outputs);
    if constexpr (tallies) add_drag_virial(thread, total, outputs.scale / 2);
  }

  TESSERA_DEVICE void add_drag_virial(Thread thread, const MesoTotals<Real>& total,
                                      double scale) const {
    if (Evaluator::has_drag_virial && outputs.request.virial)
      add_sums(thread, outputs.accumulator, Sums<Real>{0, 0, total.drag_virial}, scale);
  }
};

// An atom's three sums are its density or the rate of that, its heating, and nothing.
template <class Real, class Evaluator>
struct LargeMesoPairs {
  static constexpr int block_size = 128;

  MesoPairs<Real, Evaluator, Evaluator::pushes> pairs;
  typename LargeSums<Real>::View large;

  TESSERA_DEVICE void operator()(Thread thread) const {
    if (!pairs.is_due()) return;
    MesoTotals<Real> first{};
    large.template add_pair<Evaluator::pushes>(thread, pairs.outputs, [&](SlotPair pair) {
      first = pairs.side(pair.first, pair.second);
      const MesoTotals<Real> second =
          pairs.side(pair.second.slot(), Neighbor::of(pair.first, pair.second.kind()));
      return LargePairResult<Real>{{first.force, first.sums},
                                   {first.density, first.heating, 0},
                                   {second.density, second.heating, 0}};
    });
    pairs.add_drag_virial(thread, first, pairs.outputs.scale);
  }
};

// One thread adds those sums to one atom.
template <class Real, class Evaluator>
struct AddLargeSums {
  using Pairs = MesoPairs<Real, Evaluator, Evaluator::pushes>;

  Pairs pairs;
  const Vec4<Real>* sums;

  TESSERA_DEVICE void operator()(int atom) const {
    if constexpr (Pairs::heats) pairs.fluid.heating[atom] += sums[atom].xyz.y;
    if constexpr (Pairs::compresses) pairs.fluid.density_rate[atom] += sums[atom].xyz.x;
    if constexpr (Evaluator::sets_density) {
      if (pairs.is_summed(atom)) pairs.fluid.density[atom] += sums[atom].xyz.x;
    }
  }
};

}  // namespace tessera
