#include "src/lammps/potential_energy.h"

#include <typeinfo>

#include "angle.h"
#include "atom.h"
#include "bond.h"
#include "compute_pe.h"
#include "dihedral.h"
#include "force.h"
#include "improper.h"
#include "kspace.h"
#include "pair.h"

namespace tessera {

bool is_whole_energy(const LAMMPS_NS::Compute& energy) {
  if (typeid(energy) != typeid(LAMMPS_NS::ComputePE)) return false;
  const auto& parts = static_cast<const LAMMPS_NS::ComputePE&>(energy);
  return (parts.pairflag & parts.bondflag & parts.angleflag & parts.dihedralflag &
          parts.improperflag & parts.kspaceflag & parts.fixflag) != 0;
}

double held_energy(const LAMMPS_NS::LAMMPS& lmp) {
  const LAMMPS_NS::Force& force = *lmp.force;
  const auto of = [](const auto* style) { return style != nullptr ? style->energy : 0; };
  double total = force.pair != nullptr ? force.pair->eng_vdwl + force.pair->eng_coul : 0;
  if (lmp.atom->molecular != LAMMPS_NS::Atom::ATOMIC)
    total += of(force.bond) + of(force.angle) + of(force.dihedral) + of(force.improper);
  MPI_Allreduce(MPI_IN_PLACE, &total, 1, MPI_DOUBLE, MPI_SUM, lmp.world);
  return total + of(force.kspace);
}

double tail_energy(const LAMMPS_NS::LAMMPS& lmp) {
  const LAMMPS_NS::Pair* pair = lmp.force->pair;
  return pair != nullptr && pair->tail_flag != 0 ? pair->etail : 0;
}

}  // namespace tessera
