// AIREBO's bonds: the kernels that find them, and how the others read them. All that depends on
// bonds is in double in both precisions. A bond's force is a small difference of a repulsion and an
// attraction of some 40 eV/A, and one that starts to break meets a wall of 4000 eV/A^2.
#pragma once

#include "lib/atoms/raise_interrupt.h"
#include "lib/manybody/airebo.h"
#include "lib/manybody/bond_list.h"
#include "lib/manybody/cell_walk.h"

namespace tessera {

inline constexpr int carbon = 0;
inline constexpr int hydrogen = 1;

// The sums of an atom's bond weights.
struct alignas(16) Coordination {
  double carbons, hydrogens;
};

// Of two atoms with different IDs, whether the first computes their pair. This rule, the CPU's,
// gives each atom about half of its pairs.
TESSERA_DEVICE bool takes_pair(unsigned own_id, unsigned other_id) {
  return (own_id > other_id) == ((own_id ^ other_id) % 2 == 1);
}

// A slot as the kernels read it that go through many: its pair coordinates, its ID and its element.
template <class Real>
struct alignas(16) TaggedAtom {
  decltype(PairAtom<Real>::position) position;
  std::conditional_t<std::is_same_v<Real, float>, unsigned, std::uint64_t> tag;

  TESSERA_DEVICE unsigned id() const { return static_cast<unsigned>(tag) / 2; }
  TESSERA_DEVICE int element() const { return static_cast<int>(tag % 2); }
  TESSERA_DEVICE Vec3<Real> relative_to(const TaggedAtom& other, float resolution) const {
    return PairAtom<Real>{position, 0}.relative_to({other.position, 0}, resolution);
  }
};

// The partners of an atom with up to four bonds, all of full weight, which is the usual case. Any
// other atom has some of its full bonds here, and is marked in the last place.
struct alignas(16) FirmBonds {
  static constexpr int size = 4;
  static constexpr int empty = -1;
  static constexpr int mark = -2;
  int slots[size];

  TESSERA_DEVICE bool is_all() const { return slots[size - 1] != mark; }
  // The slot must not be negative.
  TESSERA_DEVICE bool holds(int slot) const {
    bool found = false;
#pragma unroll
    for (const int partner : slots) found |= partner == slot;
    return found;
  }
  // With no indexing, it stays in registers.
  TESSERA_DEVICE void add(int slot) { *this = {{slot, slots[0], slots[1], slots[2]}}; }
};

struct BondedAtom {
  int slot;
  TaggedAtom<double> place;

  TESSERA_DEVICE int element() const { return place.element(); }
};

struct CovalentBond {
  BondedAtom end;
  Vec3d direction;
  double length, per_length;
  Sloped<double> weight;

  TESSERA_DEVICE Vec3d vector() const { return direction * length; }
};

// The bonds of every slot on this step. Those of the outermost ghosts are incomplete, and unused.
struct BondGraph {
  const AireboTables* tables;
  Slots::View slots;
  TaggedAtom<double>* atoms;
  BondList bonds;
  Coordination* coordinations;
  FirmBonds* firm_bonds;

  TESSERA_DEVICE BondedAtom atom(int slot) const { return {slot, load(atoms + slot)}; }
  TESSERA_DEVICE int bond_count(int slot) const { return load(bonds.counts + slot); }
  TESSERA_DEVICE int partner(int slot, int bond) const {
    return load(bonds.slots + bonds.place(slot, bond));
  }

  TESSERA_DEVICE Vec3d vector(const BondedAtom& from, const BondedAtom& to) const {
    return to.place.position - from.place.position;
  }
  TESSERA_DEVICE const ReboPair& pair(const BondedAtom& a, const BondedAtom& b) const {
    return tables->rebo[a.element()][b.element()];
  }

  // The two need not be bonded.
  TESSERA_DEVICE CovalentBond bond(const BondedAtom& from, int slot) const {
    const BondedAtom to = atom(slot);
    const Vec3d d = vector(from, to);
    const double per_length = inverse_sqrt(norm_sq(d));
    const double length = norm_sq(d) * per_length;
    return {to, d * per_length, length, per_length, load(&pair(from, to).weight).cosine(length)};
  }

  // Calls visit(CovalentBond) for each bond of an atom, but for one to the slot `skipped`.
  template <class Visit>
  TESSERA_DEVICE void for_each_bond(const BondedAtom& from, int skipped, Visit visit) const {
    const int count = bond_count(from.slot);
#pragma unroll 1
    for (int index = 0; index < count; ++index) {
      int slot = partner(from.slot, index);
      // Within the same turn, so that no lane sits one out.
      if (slot == skipped) {
        if (++index == count) break;
        slot = partner(from.slot, index);
      }
      visit(bond(from, slot));
    }
  }

  // Whether a pair is computed from this owned atom, and not from the other's source.
  TESSERA_DEVICE bool takes(const BondedAtom& own, const BondedAtom& other) const {
    if (own.place.id() != other.place.id()) return takes_pair(own.place.id(), other.place.id());
    return other.slot >= slots.owned &&
           points_up(load(slots.ghosts + (other.slot - slots.owned)).shift);
  }
};

// At a rebuild, checks that each slot has room for all that may come to bind it. One thread a slot.
struct CheckBondRoom {
  CellWalk walk;
  float reach;
  int room;
  int* most;

  TESSERA_DEVICE void operator()(int slot) const {
    if (!walk.holds(slot)) return;
    const Vec3d* reference = walk.slots.reference;
    const Vec3d position = load(reference + slot);
    int count = 0;
    walk.around(
        slot, reach,
        [&](int other) { return norm_sq(load(reference + other) - position) < square(reach); },
        [&](int) { ++count; });
    if (count > room) atomic_max(most, count);
  }
};

// A kernel of its own, since an interrupt would stop the count half way.
struct ReportBondRoom {
  int room;
  const int* most;
  Interrupt* interrupt;

  TESSERA_DEVICE void operator()(int /*index*/) const {
    if (*most > room) raise_interrupt(interrupt, InterruptCause::overflow);
  }
};

// Makes the TaggedAtoms, in the system's precision and in double. One thread a slot.
template <class Real>
struct PlaceAtoms {
  CellWalk walk;
  const int* element_of_type;
  const PairAtom<Real>* charged;
  TaggedAtom<Real>* rounded;
  TaggedAtom<double>* exact;

  TESSERA_DEVICE void operator()(int slot) const {
    if (!walk.holds(slot)) return;
    const SlotInfo info = load(walk.slots.info + slot);
    const unsigned tag = 2U * load(walk.slots.id + slot) + load(element_of_type + info.type);
    rounded[slot] = {load(charged + slot).position, tag};
    if constexpr (std::is_same_v<Real, float>) {
      Vec3d position = load(walk.atoms.position + info.source);
      if (slot >= walk.slots.owned)
        position +=
            walk.atoms.box->translation(load(walk.slots.ghosts + (slot - walk.slots.owned)).shift);
      exact[slot] = {position, tag};
    }
  }
};

// Finds the bonds of all slots, one thread a slot. It searches as far as the atoms have moved, so
// it misses no bond when a list is kept for longer than its skin lasts.
template <class Real>
struct FindCovalentBonds {
  static constexpr int block_size = 128;
  static constexpr int resident_blocks = 6;

  CellWalk walk;
  BondGraph graph;
  const TaggedAtom<Real>* rounded;
  float resolution;
  float range;  // a little over the longest bond
  int room;
  InterruptCause crowded;
  Interrupt* interrupt;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int slot = thread.global_index();
    if (!walk.holds(slot)) return;
    const TaggedAtom<Real> own = load(rounded + slot);
    const BondedAtom atom = graph.atom(slot);
    const SlotState& state = *graph.slots.state;
    const float reach =
        (range + 2 * bit_cast<float>(state.largest_displacement)) * state.box_shrinkage;
    const auto is_near = [&](int other) {
      return norm_sq(load(rounded + other).relative_to(own, resolution)) < square(range);
    };
    Coordination sums{};
    FirmBonds firm{{FirmBonds::empty, FirmBonds::empty, FirmBonds::empty, FirmBonds::empty}};
    bool all_firm = true;
    int count = 0;
    walk.around(slot, reach, is_near, [&](int other) {
      const CovalentBond bond = graph.bond(atom, other);
      if (bond.weight.value == 0) return;
      if (count == room) return raise_interrupt(interrupt, crowded, graph.slots.id[slot]);
      sums.carbons += bond.end.element() == carbon ? bond.weight.value : 0;
      sums.hydrogens += bond.end.element() == carbon ? 0 : bond.weight.value;
      graph.bonds.slots[graph.bonds.place(slot, count++)] = other;
      if (bond.weight.value == 1) firm.add(other);
      all_firm = all_firm && bond.weight.value == 1;
    });
    if (!all_firm || count > FirmBonds::size) firm.slots[FirmBonds::size - 1] = FirmBonds::mark;
    graph.firm_bonds[slot] = firm;
    graph.bonds.counts[slot] = count;
    graph.coordinations[slot] = sums;
  }
};

}  // namespace tessera
