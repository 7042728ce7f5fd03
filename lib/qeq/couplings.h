// The part of the matrix that couples different atoms. It is never stored: in float, an entry costs
// about as much to compute as to fetch. A warp takes a piece of a half tile list, as in the pair
// kernel: a lane holds one slot and loops over the cluster, for both unknowns at once.
#pragma once

#include "lib/pair/tile_kernel.h"
#include "lib/qeq/charge_solver.h"
#include "lib/qeq/duo.h"

namespace tessera {

TESSERA_DEVICE float inverse_cube_root(float value) {
#ifdef __CUDACC__
  return exp2f(__log2f(value) * (-1.0F / 3));
#else
  return std::exp2(std::log2(value) * (-1.0F / 3));
#endif
}

TESSERA_DEVICE double inverse_cube_root(double value) {
  const double rough = inverse_cube_root(static_cast<float>(value));
  const double error = 1 - value * rough * (rough * rough);
  return rough + rough * error * (1.0 / 3 + 2.0 / 9 * error);
}

TESSERA_DEVICE float length_of(Vec3f d) { return std::sqrt(norm_sq(d)); }
TESSERA_DEVICE double length_of(Vec3d d) {
  const double squared = norm_sq(d) + 1e-300;
  return squared * inverse_sqrt(squared);
}

// Both unknowns are coupled by the shielded Coulomb law. With `bonds`, the second is instead
// coupled by ACKS2's softness of bonds, whose rows sum to zero.
template <class Real, bool bonds>
struct Couplings {
  struct Cluster {
    Vec4<Real> site[cluster_size];  // position and shielding
    Duo<Real> input[cluster_size];
    Real bond_cutoff[cluster_size];
  };

  struct Slot {
    int source;  // no_slot for padding
    PairAtom<Real> site;
    Duo<Real> input;
    Real bond_cutoff;
  };

  TileList::View list;
  int pieces;
  // Each has its shielding in place of its charge.
  PairAtoms::View<Real> slots;
  int owned;
  const ChargeElement* elements;
  const Duo<Real>* inputs;
  Duo<Real>* products;
  Real taper_slope, taper_offset;
  Real bond_softness;

  // Adds this warp's pieces to the products. Returns the lane's share of half of input . product.
  // A `reach` of 0 leaves only the diagonal of the bonds' matrix, and 1 gives all of it.
  TESSERA_DEVICE Duo<double> multiply(Thread thread, int warp, int warps, Cluster& cluster,
                                      Real reach) const {
    Duo<double> half_form{};
#pragma unroll 1
    for (int piece = warp; piece < pieces; piece += warps) {
      const TileWork work = load(list.work + piece);
      if (work.tiles > 0) half_form += add_piece(thread, work, cluster, reach);
    }
    return half_form;
  }

 private:
  TESSERA_DEVICE Real far() const { return static_cast<Real>(1e4F * list.cutoff); }

  TESSERA_DEVICE Slot fetch(int index) const {
    const int valid = max(index, 0);
    const int source = valid < owned ? valid : load(&slots.info[valid].source);
    Slot slot{index == no_slot ? no_slot : source, load(slots.atoms + valid), inputs[source], 0};
    if constexpr (bonds)
      slot.bond_cutoff = load(&elements[load(&slots.info[valid].type)].bond_cutoff);
    return slot;
  }

  // The taper is in a form without cancellation. LAMMPS's Coulomb constant is 14.4 eV Angstrom.
  TESSERA_DEVICE Real coulomb(Real r, Real along_taper, Real shielding) const {
    constexpr Real k = 14.4;
    const Real x = along_taper;
    const Real taper = square(square(1 - x)) * (k + x * (4 * k + x * (10 * k + x * (20 * k))));
    return taper * inverse_cube_root(r * r * r + shielding);
  }

  TESSERA_DEVICE Real softness(Real r, Real both_cutoffs) const {
    if (!(2 * r < both_cutoffs)) return 0;
    const Real x = 2 * r * reciprocal(both_cutoffs);
    const Real root = x * square(1 - x);
    return bond_softness * root * root * root;
  }

  template <bool masked>
  TESSERA_DEVICE void add_tile(const Cluster& cluster, const PairAtom<Real>& anchor,
                               const Slot& slot, std::uint32_t mask, Real reach,
                               Duo<Real> (&sums)[cluster_size]) const {
    Vec3<Real> position = slot.site.relative_to(anchor, slots.resolution);
    if (slot.source == no_slot) position.x = -far();
    Duo<Real> slot_sum{};
#pragma unroll
    for (int k = 0; k < cluster_size; ++k) {
      const Vec4<Real> site = cluster.site[k];
      const Duo<Real> input = cluster.input[k];
      const Real r = length_of(site.xyz - position);
      const bool excluded = masked && pair_kind(mask, k) == PairKind::excluded;
      const Real along_taper = excluded ? 1 : std::fmin(r * taper_slope + taper_offset, Real{1});
      const Real entry = coulomb(r, along_taper, site.w * slot.site.charge);
      if constexpr (bonds) {
        const Real soft =
            along_taper < 1 ? softness(r, cluster.bond_cutoff[k] + slot.bond_cutoff) : 0;
        sums[k] += {entry * slot.input.a, soft * (reach * slot.input.b - input.b)};
        slot_sum += {entry * input.a, soft * (reach * input.b - slot.input.b)};
      } else {
        sums[k] += slot.input * entry;
        slot_sum += input * entry;
      }
    }
    if (slot.source != no_slot) atomic_add(products + slot.source, slot_sum);
  }

  TESSERA_DEVICE Duo<double> add_piece(Thread thread, const TileWork& work, Cluster& cluster,
                                       Real reach) const {
    const int lane = thread.lane();
    const int* entries = list.slots + static_cast<std::size_t>(work.first_tile) * tile_size + lane;
    const auto entry = [&](int tile) {
      return load(entries + min(tile, work.tiles - 1) * tile_size);
    };
    const int first_entry = entry(0);
    int next_entry = entry(1);
    const Slot own = fetch(work.first_atom + min<int>(lane % cluster_size, work.atoms - 1));
    const int tiles = unpruned_tiles(thread, list, slots, work, own.source);
    if (tiles == 0) return {};
    Slot slot = fetch(first_entry);
    const PairAtom<Real> anchor = thread.shuffle(own.site, cluster_size / 2);
    // The last piece may still be read.
    thread.sync_warp();
    if (lane < cluster_size) {
      Vec3<Real> position = own.site.relative_to(anchor, slots.resolution);
      if (lane >= work.atoms) position.x = far();
      cluster.site[lane] = {position, own.site.charge};
      cluster.input[lane] = own.input;
      if constexpr (bonds) cluster.bond_cutoff[lane] = own.bond_cutoff;
    }
    thread.sync_warp();

    // The next tile's slots, and the indices of the one after, load while this one is computed.
    Duo<Real> sums[cluster_size] = {};
    int tile = 0;
    const auto advance = [&] {
      const Slot current = slot;
      slot = fetch(next_entry);
      next_entry = entry(tile + 2);
      return current;
    };
    const std::uint32_t* masks =
        list.masks + static_cast<std::size_t>(work.first_masked_tile) * tile_size + lane;
#pragma unroll 1
    for (; tile < work.masked_tiles; ++tile)
      add_tile<true>(cluster, anchor, advance(), load(masks + tile * tile_size), reach, sums);
#pragma unroll 1
    for (; tile < tiles; ++tile) add_tile<false>(cluster, anchor, advance(), 0, reach, sums);

    constexpr int lanes_per_atom = warp_size / cluster_size;
    const int summed = lane / lanes_per_atom;
    const Duo<Real> sum = warp_sum_each(thread, sums);
    if (lane % lanes_per_atom != 0 || summed >= work.atoms) return {};
    atomic_add(products + work.first_atom + summed, sum);
    return (cluster.input[summed] * sum).template as<double>();
  }
};

}  // namespace tessera
