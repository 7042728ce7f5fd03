#pragma once

#include "lib/lambda/lambda_atoms.h"
#include "lib/pair/tile_kernel.h"

namespace tessera {

template <class Real>
struct PassResult {
  Real force_over_r;
  Real to_own, to_other;
  Real energy, coulomb_energy;
  Real lambda_slope;
};

// In an oriented pass each atom's Values have a `normal`, and a pair's energy also depends on the
// heights normal . d. Its to_own and to_other are minus the slopes by those two heights. What it
// gathers is minus the gradient by each normal, in the pass's `turning`.
template <class Pass, class = void>
inline constexpr bool is_oriented = false;
template <class Pass>
inline constexpr bool is_oriented<Pass, std::void_t<decltype(Pass::Values::normal)>> = true;

// The kernel arguments that all passes share. Lengths are in the style's length unit.
template <class Real>
struct PassFrame {
  TileList::View list;
  PairAtoms::View<Real> slots;
  int owned;
  Real per_length;
  Real far;  // beyond the cutoff from every listed slot
  Real cutoff_sq;
  Real force_scale;
  Vec4<Real>* force;
  double* gathered;
  double* lambda_slope;  // may be null
  Outputs outputs;

  static PassFrame of(const System& system, const TileList& list, PairRange range,
                      const Outputs& outputs, double* lambda_slope, double* gathered = nullptr) {
    const PairAtoms::View<Real> slots = system.pair_atoms.view<Real>(system.slots);
    const double period = slots.resolution * 0x1p32;
    const double per_length = 1 / range.length_unit;
    return {list.view(),
            slots,
            system.atoms.count(),
            static_cast<Real>(per_length),
            static_cast<Real>(2 * period * per_length),
            static_cast<Real>(square(min(range.cutoff, period) * per_length)),
            static_cast<Real>(outputs.scale * per_length),
            system.atoms.force<Real>(),
            gathered,
            lambda_slope,
            outputs};
  }
};

template <class Real>
TESSERA_DEVICE void add_lambda_slope(Thread thread, double* total, Real slope) {
  if (total == nullptr) return;
  slope = warp_sum(thread, slope);
  if (thread.lane() == 0 && slope != 0) atomic_add(total, static_cast<double>(slope));
}

// The tile kernel for potentials with per-atom values. As in TilePairs, a block is one warp and
// takes a piece of a cluster's list, and a lane holds one slot of each tile. A Pass has:
//   has_forces, gathers            whether it gives forces, and a number to sum for each atom
//   Stored fetch(atom)             loads what it needs of an atom
//   Values values(stored, charge)  prepares that for the pairs
//   PassResult pair(r_squared, kind, own, other), or if oriented pair(d, r_squared, own, other)
//   has_close_form                 whether pairs nearer than its `close_sq` need a costlier form:
//   PassResult close_pair(r_squared, own, other)
template <class Pass, TallyLevel tally>
struct TilePass : PassFrame<typename Pass::Real> {
  using Real = typename Pass::Real;
  static constexpr int block_size = warp_size;
  static constexpr int resident_blocks = sizeof(Real) == 8 || tally == TallyLevel::per_atom ? 8
                                         : is_oriented<Pass> && Pass::gathers               ? 12
                                         : Pass::has_forces                                 ? 16
                                                                                            : 24;
  using Gathered = std::conditional_t<is_oriented<Pass>, Vec3<Real>, Real>;

  struct Particle {
    Vec3<Real> position;  // from the cluster's anchor
    int atom;             // no_slot for padding
    typename Pass::Values values;
  };
  struct Shared {
    alignas(16) Particle member[cluster_size];
  };

  // A lane's sums over all tiles.
  struct Totals {
    Vec3<Real> force[cluster_size];
    Gathered gathered[cluster_size];
    AtomTallies<Real> share[cluster_size];
    Sums<Real> sums;
    Real lambda_slope;
  };

  // One slot's sums over one tile.
  struct SlotTotals {
    Vec3<Real> force;
    Gathered gathered;
    AtomTallies<Real> share;
  };

  // A prefetched slot. Nothing is computed from it until the tile before it is done.
  struct Loaded {
    PairAtom<Real> place;
    int atom;
    typename Pass::Stored stored;
  };

  Pass pass;

  TESSERA_DEVICE Loaded fetch(int slot) const {
    const int atom = slot < this->owned ? slot : load(&this->slots.info[slot].source);
    return {load(this->slots.atoms + max(slot, 0)), atom, pass.fetch(max(atom, 0))};
  }

  TESSERA_DEVICE Particle placed(const Loaded& slot, const PairAtom<Real>& anchor) const {
    return {slot.place.relative_to(anchor, this->slots.resolution) * this->per_length, slot.atom,
            pass.values(slot.stored, slot.place.charge)};
  }

  TESSERA_DEVICE void add_to_atom(const Particle& particle, const SlotTotals& own,
                                  Sums<Real>& sums) const {
    if (particle.atom == no_slot) return;
    if constexpr (Pass::gathers && is_oriented<Pass>) {
      atomic_add(pass.turning + particle.atom, own.gathered);
    } else if constexpr (Pass::gathers) {
      atomic_add(this->gathered + particle.atom, static_cast<double>(own.gathered));
    }
    if constexpr (Pass::has_forces)
      atomic_add(this->force + particle.atom, own.force * this->force_scale);
    if constexpr (tally >= TallyLevel::virial) sums.virial += outer(particle.position, own.force);
    if constexpr (tally == TallyLevel::per_atom) {
      add_atom_sums(this->outputs.atom_sums + particle.atom, own.share.energy, own.share.virial,
                    this->outputs.scale);
    }
  }

  // `own` is the cluster's atom k, and `other` the slot.
  static TESSERA_DEVICE void add_pair(int k, const Particle& own, const Particle& other,
                                      const PassResult<Real>& pair, Totals& totals,
                                      SlotTotals& slot) {
    const Vec3<Real> d = own.position - other.position;
    Vec3<Real> force = d * pair.force_over_r;
    if constexpr (is_oriented<Pass>)
      force = force + own.values.normal * pair.to_own + other.values.normal * pair.to_other;
    if constexpr (Pass::has_forces) {
      totals.force[k] += force;
      slot.force -= force;
    }
    if constexpr (Pass::gathers && is_oriented<Pass>) {
      totals.gathered[k] += d * pair.to_own;
      slot.gathered += d * pair.to_other;
    } else if constexpr (Pass::gathers) {
      totals.gathered[k] += pair.to_own;
      slot.gathered += pair.to_other;
    }
    if constexpr (tally >= TallyLevel::energy) {
      totals.sums.energy += pair.energy;
      totals.sums.coulomb_energy += pair.coulomb_energy;
      totals.lambda_slope += pair.lambda_slope;
    }
    if constexpr (tally == TallyLevel::per_atom) {
      const AtomTallies<Real> half{(pair.energy + pair.coulomb_energy) / 2,
                                   outer(d, force * Real{0.5})};
      totals.share[k] = totals.share[k] + half;
      slot.share = slot.share + half;
    }
  }

  // Explicitly fused, so that both loops agree on which pairs are close.
  static TESSERA_DEVICE Real squared(Vec3<Real> d) {
    return std::fma(d.x, d.x, std::fma(d.y, d.y, d.z * d.z));
  }

  // This has no branch, so the eight pairs overlap. Returns whether it has left out a close one.
  template <bool masked>
  TESSERA_DEVICE bool add_pairs(const Shared& cluster, const Particle& other, std::uint32_t mask,
                                Totals& totals, SlotTotals& slot) const {
    Real nearest_sq = this->cutoff_sq;
#pragma unroll
    for (int k = 0; k < cluster_size; ++k) {
      const Particle& own = cluster.member[k];
      const Vec3<Real> d = own.position - other.position;
      const PairKind kind = masked ? pair_kind(mask, k) : PairKind::plain;
      const Real r_squared = kind == PairKind::excluded ? square(this->far) : squared(d);
      nearest_sq = std::fmin(nearest_sq, r_squared);
      const bool counts = r_squared < this->cutoff_sq && !is_close(r_squared);
      PassResult<Real> pair;
      if constexpr (is_oriented<Pass>) {
        pair = pass.pair(d, r_squared, own.values, other.values);
      } else {
        pair = pass.pair(r_squared, kind, own.values, other.values);
      }
      add_pair(k, own, other, select(counts, pair, {}), totals, slot);
    }
    return is_close(nearest_sq);
  }

  TESSERA_DEVICE bool is_close([[maybe_unused]] Real r_squared) const {
    if constexpr (Pass::has_close_form) {
      return r_squared < pass.close_sq;
    } else {
      return false;
    }
  }

  TESSERA_DEVICE void add_close_pairs(const Shared& cluster, const Particle& other,
                                      std::uint32_t mask, Totals& totals, SlotTotals& slot) const {
#pragma unroll
    for (int k = 0; k < cluster_size; ++k) {
      const Particle& own = cluster.member[k];
      const Vec3<Real> d = own.position - other.position;
      if (!is_close(squared(d)) || pair_kind(mask, k) == PairKind::excluded) continue;
      add_pair(k, own, other, pass.close_pair(squared(d), own.values, other.values), totals, slot);
    }
  }

  TESSERA_DEVICE void finish(Thread thread, const Shared& cluster, Totals& totals) const {
    constexpr int lanes_each = warp_size / cluster_size;
    SlotTotals own{};
    if constexpr (Pass::has_forces) own.force = warp_sum_each(thread, totals.force);
    if constexpr (Pass::gathers) own.gathered = warp_sum_each(thread, totals.gathered);
    if constexpr (tally == TallyLevel::per_atom) own.share = warp_sum_each(thread, totals.share);
    if (thread.lane() % lanes_each == 0)
      add_to_atom(cluster.member[thread.lane() / lanes_each], own, totals.sums);
    if constexpr (tally >= TallyLevel::virial)
      add_sums(thread, this->outputs.accumulator, totals.sums, this->outputs.scale);
    if constexpr (tally >= TallyLevel::energy)
      add_lambda_slope(thread, this->lambda_slope, totals.lambda_slope);
  }

  TESSERA_DEVICE void operator()(Thread thread, Shared& cluster) const {
    const TileList::View& list = this->list;
    const TileWork work = load(list.work + thread.block());
    if (work.tiles == 0) return;
    const int lane = thread.lane();
    const auto slot_in = [&](int tile) {
      const std::size_t row = work.first_tile + min(tile, work.tiles - 1);
      return load(list.slots + row * tile_size + lane);
    };
    const int first_slot = slot_in(0);
    int slot_after_next = slot_in(1);
    const Loaded own = fetch(work.first_atom + min<int>(lane % cluster_size, work.atoms - 1));
    Loaded next = fetch(first_slot);
    const int tiles = unpruned_tiles(thread, list, this->slots, work, own.atom);
    if (tiles == 0) return;

    const PairAtom<Real> anchor = thread.shuffle(own.place, cluster_size / 2);
    if (lane < cluster_size) {
      Particle member = placed(own, anchor);
      if (lane >= work.atoms) member = {{this->far, 0, 0}, no_slot, member.values};
      cluster.member[lane] = member;
    }
    thread.sync_warp();

    Totals totals{};
#pragma unroll 1
    for (int tile = 0; tile < tiles; ++tile) {
      Particle other = placed(next, anchor);
      if (other.atom == no_slot) other.position.x = -this->far;
      next = fetch(slot_after_next);
      slot_after_next = slot_in(tile + 2);
      const bool masked = tile < work.masked_tiles;
      const std::size_t row = work.first_masked_tile + tile;
      const std::uint32_t mask = masked ? load(list.masks + row * tile_size + lane) : 0;
      SlotTotals slot{};
      [[maybe_unused]] const bool any_close =
          masked ? add_pairs<true>(cluster, other, mask, totals, slot)
                 : add_pairs<false>(cluster, other, 0, totals, slot);
      if constexpr (Pass::has_close_form) {
        if (any_close) add_close_pairs(cluster, other, mask, totals, slot);
      }
      add_to_atom(other, slot, totals.sums);
    }
    finish(thread, cluster, totals);
  }
};

// To keep the build short, double has fewer variants. Passes that gather or have a close form have
// none for the virial alone: only a barostat needs it, and an implicit solvent seldom has one.
template <class Pass>
void run_pass(Stream& stream, const TileList& list, const PassFrame<typename Pass::Real>& frame,
              const Pass& pass) {
  const auto run = [&](auto kernel) { launch(stream, list.work_capacity(), kernel); };
  if constexpr (!Pass::has_forces) {
    run(TilePass<Pass, TallyLevel::none>{frame, pass});
  } else {
    const TallyLevel tally = tally_for(frame.outputs.request);
    if constexpr (std::is_same_v<typename Pass::Real, float>) {
      if (tally == TallyLevel::none) return run(TilePass<Pass, TallyLevel::none>{frame, pass});
      if constexpr (!Pass::gathers && !Pass::has_close_form) {
        if (tally == TallyLevel::virial)
          return run(TilePass<Pass, TallyLevel::virial>{frame, pass});
      }
    }
    if (tally == TallyLevel::per_atom)
      return run(TilePass<Pass, TallyLevel::per_atom>{frame, pass});
    run(TilePass<Pass, TallyLevel::energy>{frame, pass});
  }
}

}  // namespace tessera
