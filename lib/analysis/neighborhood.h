#pragma once

#include <vector>

#include "lib/neighbor/exclusions.h"
#include "lib/step/status.h"

namespace tessera {

// Which pairs an analysis takes for neighbours.
struct NeighborQuery {
  double cutoff;
  // For each two types, the squared reach of LAMMPS's list, which may be shorter.
  std::vector<double> listed_sq;
  ExclusionRules exclusions;
  unsigned skipped_kinds;  // a bit for each PairKind
};

// What a kernel needs to find them; see neighbors.h.
struct NeighborView {
  AtomStore::View atoms;  // in an order of their own, so results go by host index
  Slots::View slots;
  Exclusions::View exclusions;
  const double* listed_sq;
  double cutoff;
  unsigned skipped_kinds;
};

// A second copy of the atoms, sorted into cells with a full shell of ghosts at their present
// positions. An analysis may reach further than the forces do, and needs all sides of an atom, so
// it cannot use their lists. Nor does it disturb their schedule. All ranks make each call, and each
// call blocks.
class Neighborhood {
 public:
  explicit Neighborhood(System& system);

  // Before search(), one of these gives it the atoms: from the system's store, or by a load.
  void copy_atoms();
  AtomStore& store_to_load();

  NeighborView search(const NeighborQuery& query, const Region& subdomain, std::int64_t step);

  System& system() const { return system_; }
  // Carries values from the owned atoms to the remote ones of the last search.
  Route& route_to_remotes();

  // Room for an analysis's settings and its work, which lasts so that graphs stay valid.
  Buffer<int> integers, counters;
  Buffer<double> numbers;

 private:
  System& system_;
  AtomStore atoms_;
  Halo halo_;
  Slots slots_;
  Exclusions exclusions_;
  Buffer<double> listed_sq_;
  bool copied_ = false;
};

}  // namespace tessera
