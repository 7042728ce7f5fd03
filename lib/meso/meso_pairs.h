// The kernels of the mesoscale pair styles. In the first, a thread makes one atom's site. In the
// second, each atom has 1 to 32 lanes, which share its neighbours. Every pair is computed from both
// sides, so a lane writes only to its own atom.
#pragma once

#include "lib/dpd/slot_motions.h"
#include "lib/meso/evaluator.h"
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

  TESSERA_DEVICE MesoTotals<Real> sum_neighbors(const ListLane& lane) const {
    const PairAtom<Real> own = load(slots.atoms + lane.atom);
    const Site own_site = site_of(lane.atom);
    const Coefficients* row = coefficients + load(atoms.type + lane.atom) * types;
    SlotMotion<Real> own_motion{};
    MesoPair<Real> pair{};
    if constexpr (Evaluator::has_noise) {
      own_motion = load(motions + lane.atom);
      pair.word = own_motion.word;
      pair.noise_scale = static_cast<Real>(load(noise_scale));
    }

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
        const int slot = neighbors.entry[k].slot();
        pair.separation = own.relative_to(others[k], slots.resolution);
        pair.r_squared = norm_sq(pair.separation);
        if (slot == lane.atom || pair.r_squared >= reach_sq || pair.r_squared < closest_sq)
          continue;
        const Coefficients c = load(row + infos[k].type);
        const Site other_site = site_of(infos[k].source);
        if constexpr (Evaluator::has_noise) {
          const SlotMotion<Real> motion = load(motions + slot);
          pair.velocity = own_motion.velocity - motion.velocity;
          pair.other_word = motion.word;
        }
        pair.weight = weights.vdw[static_cast<unsigned>(neighbors.entry[k].kind()) % 4];
        pair.other_mass = atoms.mass + infos[k].source;
        if (pair.r_squared < c.cutoff_sq) Evaluator::add(pair, own_site, other_site, c, total);
      }
    });
    return total;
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
      if (!writes || (load(atoms.groups + atom) & groups) == 0) return;
      const auto material = materials[load(atoms.type + atom)];
      if (material.is_summed)
        fluid.density[atom] = load(atoms.mass + atom) * material.own_weight + density;
    }
  }

  TESSERA_DEVICE void operator()(Thread thread) const {
    if (Evaluator::sets_density && interval != 1 && load(&step_log->step) % interval != 0) return;
    const ListLane lane(thread, block_size, list);
    const bool active = lane.atom < atoms.count;
    MesoTotals<Real> total{};
    if (active) total = sum_neighbors(lane);
    update_fluid(thread, lane, total);
    if constexpr (Evaluator::pushes)
      lane.add_results<tallies>(thread, active, total.force, total.sums, force, outputs);
    if constexpr (tallies && Evaluator::has_drag_virial) {
      if (outputs.request.virial)
        add_sums(thread, outputs.accumulator, Sums<Real>{0, 0, total.drag_virial},
                 outputs.scale / 2);
    }
  }
};

}  // namespace tessera
