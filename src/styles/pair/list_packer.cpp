#include "src/styles/pair/list_packer.h"

#include <algorithm>

#include "src/core/atoms/host_atoms.h"

namespace tessera {

void pack_list(const HostThreads& threads, const LAMMPS_NS::Atom& atom,
               const LAMMPS_NS::NeighList& list, PackedList& packed) {
  packed.slots.resize(atom.nlocal + atom.nghost);
  for (std::size_t slot = 0; slot < packed.slots.size(); ++slot) {
    packed.slots[slot] = {as_vectors(atom.x)[slot], static_cast<int>(atom.tag[slot])};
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
  threads.for_each_piece(list.inum, [&](int begin, int end) {
    for (int listed = begin; listed < end; ++listed) {
      const int i = list.ilist[listed];
      std::transform(list.firstneigh[i], list.firstneigh[i] + list.numneigh[i],
                     packed.entries.begin() + packed.rows[i].first, convert);
    }
  });
}

}  // namespace tessera
