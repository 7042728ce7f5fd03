#pragma once

#include "lib/manybody/bond_list.h"

namespace tessera {

// The three-body kernel. An atom has four lanes, which share its bonds. A lane loops over the
// atom's other bonds to sum the whole force on its own bond's far end, and adds it in one atomic.
// With a bond order, a second loop adds the force through the zetas of the other bonds.
template <class Real, template <class> class Potential, bool tallies>
struct BondForces {
  static constexpr int block_size = 128;
  static constexpr int lanes = BondList::row_width;
  static constexpr bool has_bond_order = Potential<Real>::has_bond_order;

  ThreeBodyInputs<Real, Potential> in;
  bool has_triplets;
  Real* by_zeta;  // the slope of each bond's energy, in the places of the bond list

  struct Center {
    int atom;
    int element;
    int bonds;
    PairAtom<Real> place;
  };

  struct Bond {
    int slot;
    int element;
    Vec3<Real> direction;  // away from the centre
    Real length;
    Real inverse_length;
    Sloped<Real> decay;  // only without a bond order

    TESSERA_DEVICE Tensor<Real> virial(Vec3<Real> force) const {
      return outer(direction * length, force);
    }
  };

  // A triplet term, and the forces that it puts on the far ends if it is an energy.
  struct Triplet {
    Real value;
    Vec3<Real> on_first, on_second;
  };

  TESSERA_DEVICE int pair_of(const Center& center, const Bond& bond) const {
    return center.element * in.elements + bond.element;
  }

  TESSERA_DEVICE Bond bond_of(const Center& center, int index) const {
    const int slot = load(in.bonds.slots + in.bonds.place(center.atom, index));
    const Vec3<Real> d = load(in.slots.atoms + slot).relative_to(center.place, in.slots.resolution);
    const Real length = std::sqrt(norm_sq(d));
    const Real inverse = reciprocal(length);
    Bond bond{slot, in.element_of(slot), d * inverse, length, inverse, {}};
    if constexpr (!has_bond_order) {
      bond.decay = load(&in.pairs[pair_of(center, bond)].decay).at(length);
    }
    return bond;
  }

  TESSERA_DEVICE Triplet triplet(const Center& center, const Bond& a, const Bond& b) const {
    const auto c = load(in.triplets + pair_of(center, a) * in.elements + b.element);
    const Real cosine = dot(a.direction, b.direction);
    TripletTerm<Real> term;
    if constexpr (has_bond_order) {
      term = in.potential.triplet(a.length, b.length, cosine, c);
    } else {
      const Sloped<Real> angle = c.at(cosine);
      const Real decay = a.decay.value * b.decay.value;
      term = {decay * angle.value, a.decay.slope * b.decay.value * angle.value,
              a.decay.value * b.decay.slope * angle.value, decay * angle.slope};
    }
    const auto force = [&](const Bond& own, const Bond& other, Real by_length) {
      const Real bend = term.by_cosine * own.inverse_length;
      return own.direction * (bend * cosine - by_length) - other.direction * bend;
    };
    return {term.value, force(a, b, term.by_first), force(b, a, term.by_second)};
  }

  TESSERA_DEVICE bool tallies_atoms() const { return tallies && in.outputs.atom_sums != nullptr; }

  template <int count>
  TESSERA_DEVICE void share_among(const int (&slots)[count], Real energy,
                                  const Tensor<Real>& virial) const {
#pragma unroll
    for (const int slot : slots) {
      add_atom_sums(in.outputs.atom_sums + load(&in.slots.info[slot].source), energy, virial,
                    in.outputs.scale / count);
    }
  }

  // The force on a bond's far end from its own terms.
  TESSERA_DEVICE Vec3<Real> own_terms(const Center& center, int index, const Bond& bond,
                                      LaneTotals<Real>& total) const {
    const auto* pair = in.pairs + pair_of(center, bond);
    bool couples = has_triplets;
    if constexpr (has_bond_order) {
      couples = in.potential.binds(bond.length, load(&pair->two_body.taper));
    }

    Real sum = 0;
    Vec3<Real> force{};
#pragma unroll 1
    for (int offset = 1; couples && offset < center.bonds; ++offset) {
      const Bond other = bond_of(center, other_index(center, index, offset));
      const Triplet term = triplet(center, bond, other);
      sum += term.value;
      force += term.on_first;
      if (!has_bond_order && tallies_atoms()) {
        share_among({center.atom, bond.slot, other.slot}, term.value / 2,
                    bond.virial(term.on_first));
      }
    }

    Sloped<Real> along{};
    if constexpr (!Potential<Real>::has_long_pairs) {
      along = in.potential.two_body(bond.length, load(&pair->two_body)) *
              in.two_body_weight(center.atom, bond.slot);
    }
    if constexpr (has_bond_order) {
      typename Potential<Real>::Attraction attraction{};
      if (couples) attraction = in.potential.attraction(bond.length, sum, load(pair));
      by_zeta[in.bonds.place(center.atom, index)] = attraction.by_zeta;
      along = along + attraction.energy;
      force = force * attraction.by_zeta;
    } else {
      total.sums.energy += sum / 2;
    }
    const Vec3<Real> central = bond.direction * -along.slope;
    total.sums.energy += along.value;
    if (tallies_atoms()) share_among({center.atom, bond.slot}, along.value, bond.virial(central));
    return force + central;
  }

  // The force on a bond's far end through the orders of the other bonds.
  TESSERA_DEVICE Vec3<Real> screening(const Center& center, int index, const Bond& bond) const {
    Vec3<Real> force{};
#pragma unroll 1
    for (int offset = 1; offset < center.bonds; ++offset) {
      const int screened = other_index(center, index, offset);
      const Real weight = by_zeta[in.bonds.place(center.atom, screened)];
      const Bond other = bond_of(center, screened);
      if (weight == 0) continue;
      const Triplet term = triplet(center, other, bond);
      force += term.on_second * weight;
      if (tallies_atoms()) {
        share_among({center.atom, bond.slot, other.slot}, 0,
                    (other.virial(term.on_first) + bond.virial(term.on_second)) * weight);
      }
    }
    return force;
  }

  // Each lane starts after its own bond, so that none idles on it.
  static TESSERA_DEVICE int other_index(const Center& center, int index, int offset) {
    return index + offset < center.bonds ? index + offset : index + offset - center.bonds;
  }

  TESSERA_DEVICE void add_force(int atom, Vec3<Real> force) const {
    atomic_add(in.forces + atom, force * static_cast<Real>(in.outputs.scale));
  }

  TESSERA_DEVICE void push(const Bond& bond, Vec3<Real> force, LaneTotals<Real>& total) const {
    add_force(load(&in.slots.info[bond.slot].source), force);
    total.force -= force;
    total.sums.virial += bond.virial(force);
  }

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = thread.block() * (block_size / lanes) + thread.index() / lanes;
    const int share = thread.index() % lanes;
    Center center{};
    if (atom < in.bonds.atoms) {
      center = {atom, in.element_of(atom), load(in.bonds.counts + atom),
                load(in.slots.atoms + atom)};
    }

    LaneTotals<Real> total{};
    // Most lanes have one bond, whose force waits here for the second loop.
    Vec3<Real> held{};
    for (int index = share; index < center.bonds; index += lanes) {
      const Bond bond = bond_of(center, index);
      const Vec3<Real> force = own_terms(center, index, bond, total);
      if (has_bond_order && index == share) {
        held = force;
      } else {
        push(bond, force, total);
      }
    }
    if constexpr (has_bond_order) {
      thread.sync_warp();
      for (int index = share; index < center.bonds; index += lanes) {
        const Bond bond = bond_of(center, index);
        push(bond, held + screening(center, index, bond), total);
        held = {};
      }
    }

    const Vec3<Real> force = warp_sum<lanes>(thread, total.force);
    if (share == 0 && center.bonds > 0) add_force(atom, force);
    if (tallies && in.outputs.request.any()) {
      add_sums(thread, in.outputs.accumulator, total.sums, in.outputs.scale);
    }
  }
};

}  // namespace tessera
