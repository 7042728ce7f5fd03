// Works out the access of output, or of a fix, from the table and from all that it reads by name.
// What is not in the table is taken to read everything, and a fix also to change it.
#pragma once

#include "src/core/atoms/access.h"
#include "src/lammps/atom_quantity.h"
#include "src/lammps/inputs.h"

namespace tessera {

Access access_of(const LAMMPS_NS::LAMMPS& lmp, const Inputs& inputs);
// For a formula that cannot be analyzed, and so may read any atom and any compute.
Access access_of_any_input(const LAMMPS_NS::LAMMPS& lmp);
Access access_of_thermo(const LAMMPS_NS::LAMMPS& lmp);
Access access_of_dump(const LAMMPS_NS::LAMMPS& lmp, int index);
Access access_at_end_of_step(const LAMMPS_NS::LAMMPS& lmp, const LAMMPS_NS::Fix& fix);

// Of a reader that samples on the device, unless there are no quantities.
Access access_of_sample(const LAMMPS_NS::LAMMPS& lmp,
                        const std::optional<AtomQuantities>& quantities);

}  // namespace tessera
