// One thread takes one atom of the first group. It counts its pairs, claims their places with one
// atomic, and then writes them.
#include "lib/analysis/group_pairs.h"

#include "lib/analysis/neighbors.h"

namespace tessera {
namespace {

constexpr int most_atoms_per_batch = 1 << 17;
constexpr int most_pairs_per_batch = 1 << 22;

struct ListPairs {
  NeighborView near;
  GroupPairs::Groups groups;
  int first_atom;
  int* count;
  GroupPair* found;
  int capacity;

  template <class Visit>
  TESSERA_DEVICE void for_each_partner(int atom, Visit visit) const {
    const AtomStore::View& atoms = near.atoms;
    for_each_neighbor(near, atom, [&](const NearAtom& other) {
      if (groups.joins(atoms, atom, other.source)) visit(other);
    });
  }

  TESSERA_DEVICE void operator()(int index) const {
    const AtomStore::View& atoms = near.atoms;
    const int atom = first_atom + index;
    if ((atoms.groups[atom] & groups.first) == 0) return;
    int pairs = 0;
    for_each_partner(atom, [&](const NearAtom& /*other*/) { ++pairs; });
    if (pairs == 0) return;
    int place = atomic_add(count, pairs);
    if (place < 0 || place > capacity - pairs) return;
    for_each_partner(atom, [&](const NearAtom& other) {
      const int source = other.source;
      found[place++] = {atoms.host_index[atom],
                        source < atoms.count ? atoms.host_index[source] : source,
                        atoms.type[source],
                        static_cast<std::uint16_t>(other.kind),
                        static_cast<std::uint16_t>(groups.lists_twice(atoms, atom, source)),
                        other.offset};
    });
  }
};

}  // namespace

void GroupPairs::find(const NeighborView& near, Groups groups, const Visit& visit) {
  Stream& stream = system_.stream;
  int batch = most_atoms_per_batch;
  for (int first = 0; first < near.atoms.count;) {
    const int atoms = min(batch, near.atoms.count - first);
    const auto capacity = static_cast<int>(found_.capacity());
    count_.zero(stream, 1);
    system_.timer.time(stream, "analysis", [&] {
      for_each(stream, atoms,
               ListPairs{near, groups, first, count_.data(), found_.data(), capacity});
    });
    const int pairs = count_.download(stream, 1)[0];
    if (pairs < 0 || (pairs > most_pairs_per_batch && atoms > 1)) {
      batch = divide_up(atoms, 2);
    } else if (pairs > capacity) {
      found_.reserve(pairs);
    } else {
      on_host_.copy_from(stream, found_.data(), pairs);
      stream.synchronize();
      visit(on_host_.data(), pairs);
      first += atoms;
    }
  }
}

}  // namespace tessera
