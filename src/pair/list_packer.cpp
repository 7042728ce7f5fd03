#include "pair/list_packer.h"

#include <algorithm>

#include "step/host_atoms.h"
#include "step/in_parallel.h"

namespace tessera {

void pack_list(const LAMMPS_NS::Atom& atom, const LAMMPS_NS::NeighList& list, PackedList& packed) {
  packed.sites.resize(atom.nlocal + atom.nghost);
  for (std::size_t site = 0; site < packed.sites.size(); ++site) {
    packed.sites[site] = {as_vectors(atom.x)[site], static_cast<int>(atom.tag[site])};
  }

  // The list of a hybrid's sub-style, or of an included group, leaves some atoms out.
  packed.rows.assign(atom.nlocal, {});
  std::int64_t entries = 0;
  for (int listed = 0; listed < list.inum; ++listed) {
    const int i = list.ilist[listed];
    packed.rows[i] = {entries, list.numneigh[i]};
    entries += list.numneigh[i];
  }

  packed.entries.resize(entries);
  const auto convert = [](int entry) {
    const auto kind = static_cast<PairKind>(static_cast<unsigned>(entry) >> SBBITS);
    return Neighbor::of(entry & NEIGHMASK, kind);
  };
  in_parallel(list.inum, [&](int begin, int end) {
    for (int listed = begin; listed < end; ++listed) {
      const int i = list.ilist[listed];
      std::transform(list.firstneigh[i], list.firstneigh[i] + list.numneigh[i],
                     packed.entries.begin() + packed.rows[i].first, convert);
    }
  });
}

}  // namespace tessera
