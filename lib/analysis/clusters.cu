// Connected components. One pass over the pairs joins this rank's atoms, remote ones included, into
// trees. Each tree then takes its lowest ID, and the ranks trade those until none falls further.
#include "lib/analysis/analyses.h"
#include "lib/analysis/neighbors.h"
#include "lib/atoms/route_kernels.h"

namespace tessera {
namespace {

struct Forest {
  int* parent;  // never above the atom itself
  int* label;   // of a root: minus the lowest ID, so that atomic_max() lowers it
  int* changed;

  // Halves the path as it goes. That may race, but only ever writes an ancestor.
  TESSERA_DEVICE int root_of(int atom) const {
    volatile int* up = parent;
    for (int next = up[atom]; next != atom; next = up[atom]) {
      const int beyond = up[next];
      if (beyond != next) up[atom] = beyond;
      atom = next;
    }
    return atom;
  }

  TESSERA_DEVICE void join(int a, int b) const {
    while (true) {
      a = root_of(a);
      b = root_of(b);
      const int higher = max(a, b);
      if (a == b || atomic_compare_exchange(parent + higher, higher, min(a, b)) == higher) return;
    }
  }

  TESSERA_DEVICE void offer(int atom, int value) const {
    if (atomic_max(label + root_of(atom), value) < value) *changed = 1;
  }
};

struct PlantTrees {
  Forest forest;
  const int* ids;

  TESSERA_DEVICE void operator()(int atom) const {
    forest.parent[atom] = atom;
    forest.label[atom] = -ids[atom];
  }
};

struct JoinNeighbors {
  NeighborView near;
  int group;
  double cutoff_sq;
  Forest forest;

  TESSERA_DEVICE void operator()(int atom) const {
    if ((near.atoms.groups[atom] & group) == 0) return;
    for_each_neighbor(near, atom, [&](const NearAtom& other) {
      if (other.source > atom && other.distance_sq < cutoff_sq &&
          (near.atoms.groups[other.source] & group) != 0)
        forest.join(atom, other.source);
    });
  }
};

struct OfferIds {
  Forest forest;
  const int* ids;

  TESSERA_DEVICE void operator()(int atom) const { forest.offer(atom, -ids[atom]); }
};

struct LabelField {
  using Value = int;

  Forest forest;
  const int* store_index;

  TESSERA_DEVICE Value read(int host) const {
    return forest.label[forest.root_of(store_index[host])];
  }
  TESSERA_DEVICE void write(int remote, const Value& value) const { forest.offer(remote, value); }
};

struct WriteLabels {
  AtomStore::View atoms;
  int group;
  Forest forest;
  double* values;

  TESSERA_DEVICE void operator()(int atom) const {
    values[atoms.host_index[atom]] =
        (atoms.groups[atom] & group) != 0 ? -forest.label[forest.root_of(atom)] : 0;
  }
};

}  // namespace

void label_clusters(const AtomAnalysis& analysis) {
  Neighborhood& neighborhood = analysis.neighborhood;
  System& system = neighborhood.system();
  Stream& stream = system.stream;
  const AtomStore::View& atoms = analysis.near.atoms;
  const int all = atoms.count + atoms.remotes;
  neighborhood.integers.reserve(std::size_t{2} * all);
  neighborhood.counters.reserve(1);
  int* trees = neighborhood.integers.data();
  const Forest forest{trees, trees + all, neighborhood.counters.data()};
  for_each(stream, all, PlantTrees{forest, atoms.id});
  for_each(stream, atoms.count,
           JoinNeighbors{analysis.near, analysis.group, analysis.cutoff_sq, forest});
  for_each(stream, all, OfferIds{forest, atoms.id});
  if (system.ranks.several()) {
    Route& route = neighborhood.route_to_remotes();
    do {
      neighborhood.counters.zero(stream, 1);
      travel(stream, route, Route::Direction::to_remotes, LabelField{forest, atoms.store_index});
    } while (system.ranks.any(neighborhood.counters.download(stream, 1)[0] != 0));
  }
  for_each(stream, atoms.count, WriteLabels{atoms, analysis.group, forest, analysis.values});
}

}  // namespace tessera
