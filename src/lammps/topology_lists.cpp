#include "src/lammps/topology_lists.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <numeric>
#include <vector>

#include "atom.h"
#include "domain.h"
#include "force.h"
#include "memory.h"
#include "neighbor.h"
#include "ntopo.h"

namespace tessera {
namespace {

// One kind of term, as the atoms hold it. A null member is the holder itself.
template <std::size_t size>
struct HeldTerms {
  const int* counts;
  int** types;
  std::array<LAMMPS_NS::tagint**, size> members;
};

struct List {
  int**& rows;
  int& count;
  int& capacity;
};

// Returns false if a member is missing. Terms that are switched off have a type below 1.
template <std::size_t size>
bool fill(LAMMPS_NS::LAMMPS& lmp, const ShareAtoms& share, const HeldTerms<size>& terms,
          const List& list) {
  std::vector<int> first_row(lmp.atom->nlocal + 1);
  share([&](int begin, int end) {
    for (int atom = begin; atom < end; ++atom) {
      const int* types = terms.types[atom];
      first_row[atom + 1] = static_cast<int>(
          std::count_if(types, types + terms.counts[atom], [](int type) { return type > 0; }));
    }
  });
  std::partial_sum(first_row.begin(), first_row.end(), first_row.begin());
  list.count = first_row.back();
  if (list.count > list.capacity) {
    list.capacity = list.count + list.count / 16;
    lmp.memory->grow(list.rows, list.capacity, size + 1, "neigh_topo:list");
  }

  std::atomic<bool> whole = true;
  share([&](int begin, int end) {
    for (int atom = begin, next = first_row[begin]; atom < end; ++atom) {
      for (int term = 0; term < terms.counts[atom]; ++term) {
        if (terms.types[atom][term] <= 0) continue;
        int* row = list.rows[next++];
        for (LAMMPS_NS::tagint** ids : terms.members) {
          *row = ids == nullptr ? atom
                                : lmp.domain->closest_image(atom, lmp.atom->map(ids[atom][term]));
          if (*row++ < 0) whole = false;
        }
        *row = terms.types[atom][term];
      }
    }
  });
  return whole;
}

bool fill_all(LAMMPS_NS::LAMMPS& lmp, const ShareAtoms& share) {
  const LAMMPS_NS::Atom& a = *lmp.atom;
  LAMMPS_NS::Neighbor& neighbor = *lmp.neighbor;
  bool whole = true;
  const auto build = [&](const auto& terms, const List& list, int**& rows, int& count) {
    whole = whole && fill(lmp, share, terms, list);
    rows = list.rows;
    count = list.count;
  };
  if (LAMMPS_NS::NTopo* own = neighbor.neigh_bond; lmp.force->bond != nullptr) {
    build(HeldTerms<2>{a.num_bond, a.bond_type, {nullptr, a.bond_atom}},
          {own->bondlist, own->nbondlist, own->maxbond}, neighbor.bondlist, neighbor.nbondlist);
  }
  if (LAMMPS_NS::NTopo* own = neighbor.neigh_angle; lmp.force->angle != nullptr) {
    build(HeldTerms<3>{a.num_angle, a.angle_type, {a.angle_atom1, a.angle_atom2, a.angle_atom3}},
          {own->anglelist, own->nanglelist, own->maxangle}, neighbor.anglelist,
          neighbor.nanglelist);
  }
  if (LAMMPS_NS::NTopo* own = neighbor.neigh_dihedral; lmp.force->dihedral != nullptr) {
    build(HeldTerms<4>{a.num_dihedral,
                       a.dihedral_type,
                       {a.dihedral_atom1, a.dihedral_atom2, a.dihedral_atom3, a.dihedral_atom4}},
          {own->dihedrallist, own->ndihedrallist, own->maxdihedral}, neighbor.dihedrallist,
          neighbor.ndihedrallist);
  }
  if (LAMMPS_NS::NTopo* own = neighbor.neigh_improper; lmp.force->improper != nullptr) {
    build(HeldTerms<4>{a.num_improper,
                       a.improper_type,
                       {a.improper_atom1, a.improper_atom2, a.improper_atom3, a.improper_atom4}},
          {own->improperlist, own->nimproperlist, own->maximproper}, neighbor.improperlist,
          neighbor.nimproperlist);
  }
  return whole;
}

}  // namespace

// LAMMPS itself takes the unusual settings, and reports missing atoms.
void build_topology_lists(LAMMPS_NS::LAMMPS& lmp, const ShareAtoms& share) {
  if (lmp.atom->molecular == LAMMPS_NS::Atom::ATOMIC) return;
  const bool usual = lmp.atom->molecular == LAMMPS_NS::Atom::MOLECULAR &&
                     lmp.force->newton_bond != 0 && lmp.neighbor->cluster_check == 0;
  int done = usual && fill_all(lmp, share) ? 1 : 0;
  MPI_Allreduce(MPI_IN_PLACE, &done, 1, MPI_INT, MPI_MIN, lmp.world);
  if (done == 0) lmp.neighbor->build_topology();
}

}  // namespace tessera
