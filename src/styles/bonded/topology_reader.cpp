#include "src/styles/bonded/topology_reader.h"

#include <type_traits>

#include "atom.h"
#include "atom_vec.h"
#include "force.h"
#include "molecule.h"
#include "output.h"
#include "src/lammps/hybrids.h"
#include "thermo.h"

namespace tessera {

using LAMMPS_NS::LAMMPS;

namespace {

// The same arrays in LAMMPS's atoms and in a molecule template.
struct GroupArrays {
  const int* counts;
  int** types;
  LAMMPS_NS::tagint** ids[max_members];  // a bond's first atom is its holder, and is not stored
};

// Without newton for bonds, each member should have a copy of a group, and this one's counts. Fix
// bond/create gives a dihedral only to its two middle atoms, and an improper only to its first.
template <class Style>
int chief_holder(const MemberIds& group) {
  if (std::is_same_v<Style, LAMMPS_NS::Bond>) return min(group.id[0], group.id[1]);
  if (std::is_same_v<Style, LAMMPS_NS::Dihedral>) return min(group.id[1], group.id[2]);
  return group.id[std::is_same_v<Style, LAMMPS_NS::Angle> ? 1 : 0];
}

// `in_use` is the style itself, or the hybrid that it is part of.
template <class Style, class ArraysOf>
HostTopology read_groups(const LAMMPS& lmp, const Style& style, const Style* in_use, int types,
                         AtomSelection holders, ArraysOf arrays_of) {
  std::vector<bool> own_types(types + 1);
  for (int type = 1; type <= types; ++type) own_types[type] = computes_type(style, in_use, type);
  const LAMMPS_NS::Atom& atom = *lmp.atom;
  const bool copies = lmp.force->newton_bond == 0;
  HostTopology topology;
  const auto add = [&](int holder, const GroupArrays& arrays, int row, int id_offset) {
    const int own_id = atom.tag[holder];
    for (int k = 0; arrays.counts != nullptr && k < arrays.counts[row]; ++k) {
      const int type = arrays.types[row][k];
      if (type <= 0 || !own_types[type]) continue;
      MemberIds group{{own_id}};
      for (int member = 0; member < max_members; ++member) {
        if (arrays.ids[member] != nullptr)
          group.id[member] = arrays.ids[member][row][k] + id_offset;
      }
      if (copies && own_id != chief_holder<Style>(group)) continue;
      topology.ids.push_back(group);
      topology.holdings.push_back({holder, type - 1});
    }
  };
  const GroupArrays per_atom = arrays_of(atom);
  for (int entry = 0; entry < holders.count; ++entry) {
    const int i = holders[entry];
    if (atom.molecular == LAMMPS_NS::Atom::MOLECULAR) {
      add(i, per_atom, i, 0);
    } else if (atom.molecular == LAMMPS_NS::Atom::TEMPLATE && atom.molindex[i] >= 0) {
      const int row = atom.molatom[i];
      add(i, arrays_of(*atom.avec->onemols[atom.molindex[i]]), row, atom.tag[i] - row - 1);
    }
  }
  return topology;
}

}  // namespace

HostTopology read_topology(const LAMMPS& lmp, const LAMMPS_NS::Bond& style, AtomSelection holders) {
  return read_groups(lmp, style, lmp.force->bond, lmp.atom->nbondtypes, holders,
                     [](const auto& of) {
                       return GroupArrays{of.num_bond, of.bond_type, {nullptr, of.bond_atom}};
                     });
}

HostTopology read_topology(const LAMMPS& lmp, const LAMMPS_NS::Angle& style,
                           AtomSelection holders) {
  return read_groups(
      lmp, style, lmp.force->angle, lmp.atom->nangletypes, holders, [](const auto& of) {
        return GroupArrays{
            of.num_angle, of.angle_type, {of.angle_atom1, of.angle_atom2, of.angle_atom3}};
      });
}

HostTopology read_topology(const LAMMPS& lmp, const LAMMPS_NS::Dihedral& style,
                           AtomSelection holders) {
  return read_groups(
      lmp, style, lmp.force->dihedral, lmp.atom->ndihedraltypes, holders, [](const auto& of) {
        return GroupArrays{
            of.num_dihedral,
            of.dihedral_type,
            {of.dihedral_atom1, of.dihedral_atom2, of.dihedral_atom3, of.dihedral_atom4}};
      });
}

HostTopology read_topology(const LAMMPS& lmp, const LAMMPS_NS::Improper& style,
                           AtomSelection holders) {
  return read_groups(
      lmp, style, lmp.force->improper, lmp.atom->nimpropertypes, holders, [](const auto& of) {
        return GroupArrays{
            of.num_improper,
            of.improper_type,
            {of.improper_atom1, of.improper_atom2, of.improper_atom3, of.improper_atom4}};
      });
}

MissingPartners missing_partner_rule(const LAMMPS& lmp) {
  const int rule = lmp.output->thermo->lostbond;
  if (rule == LAMMPS_NS::Thermo::ERROR) return MissingPartners::stop;
  return rule == LAMMPS_NS::Thermo::WARN ? MissingPartners::warn : MissingPartners::ignore;
}

}  // namespace tessera
