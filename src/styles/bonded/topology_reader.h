// Reads bonded groups from the atoms that hold them. LAMMPS's own lists would need its ghosts.

#pragma once

#include "angle.h"
#include "bond.h"
#include "dihedral.h"
#include "improper.h"
#include "lammps.h"
#include "lib/bonded/topology.h"

namespace tessera {

// The groups that a style computes, each once, among those that these atoms hold.
HostTopology read_topology(const LAMMPS_NS::LAMMPS& lmp, const LAMMPS_NS::Bond& style,
                           AtomSelection holders);
HostTopology read_topology(const LAMMPS_NS::LAMMPS& lmp, const LAMMPS_NS::Angle& style,
                           AtomSelection holders);
HostTopology read_topology(const LAMMPS_NS::LAMMPS& lmp, const LAMMPS_NS::Dihedral& style,
                           AtomSelection holders);
HostTopology read_topology(const LAMMPS_NS::LAMMPS& lmp, const LAMMPS_NS::Improper& style,
                           AtomSelection holders);

// From `thermo_modify lost/bond`.
MissingPartners missing_partner_rule(const LAMMPS_NS::LAMMPS& lmp);

}  // namespace tessera
