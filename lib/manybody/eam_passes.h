#pragma once

#include "lib/manybody/eam.h"
#include "lib/pair/list_lane.h"

namespace tessera {

// The radial splines as a kernel sees them.
template <class Real>
struct RadialSplines {
  // An EamTypePair in which each spline is given by its first interval.
  struct alignas(16) Pair {
    int density_received, density_given, energy_times_r;
    Real scale;
  };
  struct Point {
    int interval;
    Real fraction;
  };

  const Cubic<Real>* cubics;
  const Pair* pairs;
  Pair first_pair;
  int types;
  int last_interval;
  Real per_step;
  Real cutoff_sq;

  TESSERA_DEVICE Pair pair_with(int row, const SlotInfo* other) const {
    return load(pairs + row + load(&other->type));
  }

  // Past its end, a spline keeps its last value and its last slope.
  TESSERA_DEVICE Point locate(Real r) const {
    const Real steps = r * per_step;
    const int interval = min(static_cast<int>(steps), last_interval);
    return {interval, min(steps - static_cast<Real>(interval), Real{1})};
  }

  // The slope is per step of the grid.
  TESSERA_DEVICE Sloped<Real> at(int spline, Point point) const {
    return load(cubics + static_cast<unsigned>(spline + point.interval)).at(point.fraction);
  }
};

// Evaluated once an atom, so double costs nothing.
struct EmbeddingSplines {
  const Cubic<double>* cubics;
  const EamType* types;
  int intervals;
  int group;
  double per_step;
  double largest_density;

  TESSERA_DEVICE Sloped<double> at(int spline, double density) const {
    const double steps = density * per_step;
    const int interval = static_cast<int>(std::fmin(std::fmax(steps, 0.0), intervals - 1.0));
    const Sloped<double> inside =
        load(cubics + spline * intervals + interval).at(min(steps - interval, 1.0));
    const double slope = inside.slope * per_step;
    return {inside.value + slope * max(density - largest_density, 0.0), slope};
  }
};

// The first pass of EAM. An atom's 1 to 32 lanes sum its density, and one of them embeds it. Each
// lane also packs the neighbours that it finds in range, for the second pass.
template <class Real>
struct SumDensities {
  static constexpr int block_size = 128;
  static constexpr int resident_blocks = std::is_same_v<Real, float> ? 8 : 4;
  static constexpr int batch = NeighborBatch::size;

  AtomStore::View atoms;
  RadialSplines<Real> radial;
  EmbeddingSplines embedding;
  PairAtoms::View<Real> slots;
  AtomList::View list;
  AtomList::View kept;  // its counts are batches for each lane, not neighbours for each atom
  Real* embedding_slopes;
  Outputs outputs;

  template <bool alloy>
  TESSERA_DEVICE Real sum_and_keep(const ListLane& lane) const {
    const PairAtom<Real> own = load(slots.atoms + lane.atom);
    const int row = alloy ? load(atoms.type + lane.atom) * radial.types : 0;
    NeighborBatch* kept_column = kept.column(lane.index);
    const Neighbor filler = Neighbor::of(lane.atom, PairKind::plain);
    NeighborBatch pending{};
    unsigned count = 0;

    Real density = 0;
    lane.for_each_batch(list, lane.batches(list), [&](const NeighborBatch& neighbors) {
      // Without a branch, so that the loads of a batch are in flight together. It fills at most one
      // kept batch, which is the last that `pending` holds before it starts on the next.
      const unsigned end = (count / batch + 1) * batch;
      NeighborBatch filled = pending;
#pragma unroll
      for (const Neighbor neighbor : neighbors.entry) {
        const auto slot = static_cast<unsigned>(neighbor.slot());
        const Real r_sq = norm_sq(own.relative_to(load(slots.atoms + slot), slots.resolution));
        const bool inside = r_sq < radial.cutoff_sq && slot != filler.bits;
        const auto point = radial.locate(std::sqrt(inside ? r_sq : radial.cutoff_sq));
        const auto pair = alloy ? radial.pair_with(row, slots.info + slot) : radial.first_pair;
        const Real received = radial.at(pair.density_received, point).value;
        density += inside ? received : Real{0};
        pending = select(inside, pending.followed_by({slot}), pending);
        count += inside ? 1 : 0;
        filled = select(count <= end, pending, filled);
      }
      if (count < end) return;
      *kept_column = filled;
      kept_column += warp_size;
    });
    kept.counts[lane.index] = static_cast<int>(divide_up<unsigned>(count, batch));
    if (count % batch == 0) return density;
    for (; count % batch != 0; ++count) pending = pending.followed_by(filler);
    *kept_column = pending;
    return density;
  }

  TESSERA_DEVICE Sums<double> embed(int atom, double density) const {
    const EamType type = load(embedding.types + load(atoms.type + atom));
    if (type.embedding < 0 || (load(atoms.groups + atom) & embedding.group) == 0) {
      embedding_slopes[atom] = 0;
      return {};
    }
    const Sloped<double> energy = embedding.at(type.embedding, density);
    embedding_slopes[atom] = static_cast<Real>(energy.slope);
    if (outputs.atom_sums != nullptr) {
      atomic_add(&outputs.atom_sums[atom].energy, energy.value * type.scale * outputs.scale);
    }
    return {energy.value * type.scale,
            density > embedding.largest_density ? high_density_mark : 0.0,
            {}};
  }

  TESSERA_DEVICE void operator()(Thread thread) const {
    const ListLane lane(thread, block_size, list);
    const bool active = lane.atom < atoms.count;
    Real density = 0;
    if (active) density = radial.types > 1 ? sum_and_keep<true>(lane) : sum_and_keep<false>(lane);
    density = lane.sum_over_atom(thread, density);
    Sums<double> sums{};
    if (active && lane.share == 0) sums = embed(lane.atom, density);
    if (outputs.request.energy) add_sums(thread, outputs.accumulator, sums, outputs.scale);
  }
};

// Gives each slot its source's embedding slope in place of the charge, so that the second pass
// reads a neighbour in one access. One thread a slot.
template <class Real>
struct AttachSlopes {
  int owned;
  PairAtoms::View<Real> slots;
  const Real* embedding_slopes;
  PairAtom<Real>* embedded;

  TESSERA_DEVICE void operator()(int slot) const {
    if (slot >= owned + slots.state->ghosts) return;
    const int source = slot < owned ? slot : load(&slots.info[slot].source);
    embedded[slot] = {load(slots.atoms + slot).position, load(embedding_slopes + source)};
  }
};

// The second pass of EAM. Each lane walks its packed neighbours, with every pair from both sides.
template <class Real, bool tallies>
struct EamForces {
  static constexpr int block_size = 128;
  static constexpr int resident_blocks = std::is_same_v<Real, float> ? (tallies ? 6 : 8) : 1;
  static constexpr int batch = NeighborBatch::size;

  int atoms;
  RadialSplines<Real> radial;
  PairAtoms::View<Real> slots;  // with embedding slopes for charges
  AtomList::View kept;
  Vec4<Real>* forces;
  Outputs outputs;

  template <bool alloy>
  TESSERA_DEVICE Vec3<Real> sum_neighbors(const ListLane& lane, Sums<Real>& sums) const {
    const PairAtom<Real> own = load(slots.atoms + lane.atom);
    const int row = alloy ? load(&slots.info[lane.atom].type) * radial.types : 0;
    Vec3<Real> force{};
    lane.for_each_batch(kept, load(kept.counts + lane.index), [&](const NeighborBatch& neighbors) {
#pragma unroll
      for (const Neighbor neighbor : neighbors.entry) {
        const bool filler = neighbor.bits == static_cast<std::uint32_t>(lane.atom);
        const PairAtom<Real> other = load(slots.atoms + neighbor.bits);
        const auto pair =
            alloy ? radial.pair_with(row, slots.info + neighbor.bits) : radial.first_pair;
        const Vec3<Real> d = own.relative_to(other, slots.resolution);
        const Real r = std::sqrt(filler ? radial.cutoff_sq : norm_sq(d));
        const Real inverse = reciprocal(r);
        const auto point = radial.locate(r);
        const Real received = radial.at(pair.density_received, point).slope;
        const Real given = alloy ? radial.at(pair.density_given, point).slope : received;
        const Sloped<Real> energy = radial.at(pair.energy_times_r, point) * inverse;
        const Real slope =
            (own.charge * received + other.charge * given + energy.slope) * radial.per_step -
            energy.value * inverse;
        const Real scale = filler ? Real{0} : pair.scale;
        const Vec3<Real> push = d * (-scale * slope * inverse);
        force += push;
        if constexpr (tallies) sums += {scale * energy.value, 0, outer(d, push)};
      }
    });
    return force;
  }

  TESSERA_DEVICE void operator()(Thread thread) const {
    const ListLane lane(thread, block_size, kept);
    const bool active = lane.atom < atoms;
    Sums<Real> sums{};
    Vec3<Real> force{};
    if (active) {
      force = radial.types > 1 ? sum_neighbors<true>(lane, sums) : sum_neighbors<false>(lane, sums);
    }
    lane.add_results<tallies>(thread, active, force, sums, forces, outputs);
  }
};

}  // namespace tessera
