#include "src/core/atoms/host_atoms.h"

#include <array>
#include <limits>

#include "atom.h"
#include "atom_vec.h"
#include "comm.h"
#include "domain.h"
#include "lib/runtime/error.h"
#include "modify.h"
#include "molecule.h"
#include "neighbor.h"
#include "output.h"
#include "thermo.h"

namespace tessera {

using LAMMPS_NS::Atom;

Box read_box(const LAMMPS_NS::LAMMPS& lmp) {
  const LAMMPS_NS::Domain& domain = *lmp.domain;
  const bool tilted = domain.triclinic != 0;
  return Box::make(
      {domain.boxlo[0], domain.boxlo[1], domain.boxlo[2]},
      {domain.xprd, domain.yprd, domain.zprd, tilted ? domain.xy : 0, tilted ? domain.xz : 0,
       tilted ? domain.yz : 0},
      {domain.xperiodic, domain.yperiodic, domain.dimension == 3 ? domain.zperiodic : 0},
      domain.dimension);
}

Region read_subdomain(const LAMMPS_NS::LAMMPS& lmp) {
  const LAMMPS_NS::Comm& comm = *lmp.comm;
  const double* splits[] = {comm.xsplit, comm.ysplit, comm.zsplit};
  Region region;
  for (int axis = 0; axis < 3; ++axis) {
    const bool tiled = comm.layout == LAMMPS_NS::Comm::LAYOUT_TILED;
    const double* ends = tiled ? comm.mysplit[axis] : splits[axis] + comm.myloc[axis];
    region.lo.set(axis, ends[0]);
    region.hi.set(axis, ends[1]);
  }
  return region;
}

double read_bonded_reach(const LAMMPS_NS::LAMMPS& lmp) {
  const bool has_small_bodies = !lmp.modify->get_fix_by_style("^rigid.*/small").empty();
  if (lmp.atom->molecular == Atom::ATOMIC && !has_small_bodies) return 0;
  return lmp.comm->cutghost[2] * (lmp.domain->triclinic != 0 ? lmp.domain->zprd : 1);
}

bool drops_atoms(const LAMMPS_NS::LAMMPS& lmp) {
  return lmp.domain->nonperiodic != 0 && lmp.output->thermo->lostflag != LAMMPS_NS::Thermo::ERROR;
}

Vec3i unpack_image(LAMMPS_NS::imageint image) {
  return {(image & IMGMASK) - IMGMAX, (image >> IMGBITS & IMGMASK) - IMGMAX,
          (image >> IMG2BITS & IMGMASK) - IMGMAX};
}

LAMMPS_NS::imageint pack_image(Vec3i image) {
  const auto field = [](int count) { return (count + IMGMAX) & IMGMASK; };
  return field(image.x) | field(image.y) << IMGBITS | field(image.z) << IMG2BITS;
}

AtomSelection atoms_from(const LAMMPS_NS::LAMMPS& lmp, int first) {
  return {lmp.atom->nlocal - first, nullptr, first};
}

SpecialLists read_special_lists(const LAMMPS_NS::LAMMPS& lmp, AtomSelection atoms) {
  const Atom& atom = *lmp.atom;
  SpecialLists lists;
  if (atom.molecular == Atom::ATOMIC) return lists;

  // LAMMPS's flag for each of 1-2, 1-3 and 1-4: 0 drops the pair, 1 keeps it whole, 2 weights it.
  std::array<PairKind, 3> kinds{};
  for (int bonds = 1; bonds <= 3; ++bonds) {
    const int flag = lmp.neighbor->special_flag[bonds];
    kinds[bonds - 1] = flag == 0 ? PairKind::excluded
                                 : (flag == 1 ? PairKind::plain : static_cast<PairKind>(bonds));
  }
  const auto add = [&](const int* ends, const LAMMPS_NS::tagint* ids, int id_offset) {
    int partner = 0;
    for (int level = 0; level < 3; ++level) {
      for (; partner < ends[level]; ++partner) {
        if (kinds[level] == PairKind::plain) continue;
        lists.partners.push_back({ids[partner] + id_offset, kinds[level]});
      }
    }
  };

  lists.ranges.reserve(atoms.count);
  for (int entry = 0; entry < atoms.count; ++entry) {
    const int i = atoms[entry];
    const auto start = static_cast<int>(lists.partners.size());
    if (atom.molecular == Atom::MOLECULAR) {
      add(atom.nspecial[i], atom.special[i], 0);
    } else if (atom.molindex[i] >= 0) {
      const LAMMPS_NS::Molecule& molecule = *atom.avec->onemols[atom.molindex[i]];
      const int member = atom.molatom[i];
      if (molecule.special != nullptr)
        add(molecule.nspecial[member], molecule.special[member], atom.tag[i] - member - 1);
    }
    if (lists.partners.size() > std::size_t{std::numeric_limits<int>::max()})
      throw Error("the special neighbors are over the limit of 2^31 for a rank. Use more ranks");
    lists.ranges.push_back({start, static_cast<int>(lists.partners.size()) - start});
  }
  return lists;
}

}  // namespace tessera
