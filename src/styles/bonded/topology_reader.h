// Reads bonded groups from the atoms that hold them. LAMMPS's own lists would need its ghosts.

#pragma once

#include "angle.h"
#include "bond.h"
#include "dihedral.h"
#include "improper.h"
#include "lammps.h"
#include "lib/bonded/topology.h"

namespace tessera {

// The groups that a style computes, each once, among those of the owned atoms from `first` on.
HostTopology read_topology(const LAMMPS_NS::LAMMPS& lmp, const LAMMPS_NS::Bond& style, int first);
HostTopology read_topology(const LAMMPS_NS::LAMMPS& lmp, const LAMMPS_NS::Angle& style, int first);
HostTopology read_topology(const LAMMPS_NS::LAMMPS& lmp, const LAMMPS_NS::Dihedral& style,
                           int first);
HostTopology read_topology(const LAMMPS_NS::LAMMPS& lmp, const LAMMPS_NS::Improper& style,
                           int first);

// From `thermo_modify lost/bond`.
MissingPartners missing_partner_rule(const LAMMPS_NS::LAMMPS& lmp);

}  // namespace tessera
