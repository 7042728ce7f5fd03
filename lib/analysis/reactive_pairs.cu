// One thread takes one atom, or one bond. Candidates are few, so each claims its place alone.
#include "lib/analysis/reactive_pairs.h"

#include "lib/analysis/neighbors.h"
#include "lib/bonded/member_positions.h"

namespace tessera {
namespace {

struct PairList {
  int* count;
  ReactivePair* pairs;
  int capacity;

  TESSERA_DEVICE void add(const AtomStore::View& atoms, int first, int second,
                          double distance_sq) const {
    const int place = atomic_add(count, 1);
    if (place < capacity)
      pairs[place] = {atoms.host_index[first], atoms.host_index[second], distance_sq};
  }
};

struct FindClosePairs {
  NeighborView near;
  ReactivePairs::Reactants reactants;
  double cutoff_sq;
  PairList found;

  TESSERA_DEVICE bool is_reactant(int atom, int type) const {
    return near.atoms.type[atom] == type && (near.atoms.groups[atom] & reactants.group_bit) != 0;
  }

  TESSERA_DEVICE void operator()(int atom) const {
    using Molecules = ReactivePairs::Molecules;
    if (!is_reactant(atom, reactants.first_type)) return;
    const bool alike = reactants.first_type == reactants.second_type;
    for_each_neighbor(near, atom, [&](const NearAtom& other) {
      if (other.distance_sq >= cutoff_sq || (alike && other.source <= atom) ||
          !is_reactant(other.source, reactants.second_type))
        return;
      const bool same = near.atoms.molecule[other.source] == near.atoms.molecule[atom];
      if (reactants.molecules != (same ? Molecules::different : Molecules::same))
        found.add(near.atoms, atom, other.source, other.distance_sq);
    });
  }
};

struct FindLongBonds {
  AtomStore::View atoms;
  Topology::View bonds;
  int group_bit;
  double cutoff_sq;
  PairList found;

  TESSERA_DEVICE void operator()(int bond) const {
    int ends[2];
    Vec3d at[2];
    if (locate_group(atoms, bonds, bond, ends, at).is_skipped()) return;
    const double length_sq = distance_sq_of(at[1]);
    if (length_sq > cutoff_sq && (atoms.groups[ends[0]] & atoms.groups[ends[1]] & group_bit) != 0)
      found.add(atoms, ends[0], ends[1], length_sq);
  }
};

}  // namespace

template <class Search>
std::vector<ReactivePair> ReactivePairs::collect(int threads, Search search) {
  Stream& stream = system_.stream;
  while (true) {
    search.found = {count_.data(), found_.data(), static_cast<int>(found_.capacity())};
    count_.zero(stream, 1);
    for_each(stream, threads, search);
    const int pairs = count_.download(stream, 1)[0];
    if (pairs == 0) return {};
    if (pairs <= search.found.capacity) return found_.download(stream, pairs);
    found_.reserve(std::size_t{2} * pairs);
  }
}

std::vector<ReactivePair> ReactivePairs::closer_than(double cutoff_sq, const NeighborView& near,
                                                     const Reactants& reactants) {
  return collect(near.atoms.count, FindClosePairs{near, reactants, cutoff_sq, {}});
}

std::vector<ReactivePair> ReactivePairs::longer_than(double cutoff_sq, Topology& bonds,
                                                     int group_bit) {
  bonds.reserve();
  bonds.rebuild(system_.stream);
  return collect(bonds.view().count,
                 FindLongBonds{system_.atoms.view(), bonds.view(), group_bit, cutoff_sq, {}});
}

}  // namespace tessera
