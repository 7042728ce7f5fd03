#include "bonded/topology_reader.h"

#include "atom.h"
#include "force.h"
#include "runtime/error.h"
#include "step/host_atoms.h"

namespace tessera {

TopologyReader::TopologyReader(const LAMMPS_NS::LAMMPS& lmp) : lmp_(lmp), box_(read_box(lmp)) {}

void TopologyReader::add(const int* atoms, int members, int type) {
  // Leaves room for the members to be wrapped apart later.
  constexpr int max_shift = 3;
  LAMMPS_NS::Atom& atom = *lmp_.atom;
  const Vec3d* position = as_vectors(atom.x);
  Members group{};
  Placement placement = Placement::of_type(type);
  Vec3i first_shift{};
  for (int k = 0; k < members; ++k) {
    Vec3i shift{};
    group.atom[k] = atoms[k];
    if (atoms[k] >= atom.nlocal) {
      group.atom[k] = atom.map(atom.tag[atoms[k]]);
      const Vec3d cells = box_.inverse_cell * (position[atoms[k]] - position[group.atom[k]]);
      shift = Vec3d{std::round(cells.x), std::round(cells.y), std::round(cells.z)}.as<int>();
    }
    if (k == 0) first_shift = shift;
    shift -= first_shift;
    if (shift == Vec3i{}) continue;
    if (norm_sq(shift) > 3 * square(max_shift)) {
      throw Error("a bonded term of atom " + std::to_string(atom.tag[atoms[0]]) +
                  " spans more than 3 box lengths. Use a larger box");
    }
    placement.set_shift(k, shift);
  }
  for (int k = members; k < max_members; ++k) group.atom[k] = group.atom[0];
  topology_.members.push_back(group);
  topology_.placements.push_back(placement);
}

// Without newton for bonds, LAMMPS lists a group across the boundary once for each of its images.
void TopologyReader::for_each_entry(int** list, int count, int members,
                                    const std::function<void(const int*)>& visit) const {
  const LAMMPS_NS::Atom& atom = *lmp_.atom;
  const bool repeats = lmp_.force->newton_bond == 0;
  for (int index = 0; index < count; ++index) {
    const int* entry = list[index];
    // Each end of a bond lists it with itself first.
    const bool kept = members == 2
                          ? entry[1] < atom.nlocal || atom.tag[entry[0]] < atom.tag[entry[1]]
                          : entry[0] < atom.nlocal;
    if (kept || !repeats) visit(entry);
  }
}

}  // namespace tessera
