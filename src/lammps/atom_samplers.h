// What fix ave/atom and fix store/state keep private.
#pragma once

#include "lib/observe/atom_averages.h"
#include "src/lammps/atom_quantity.h"

namespace LAMMPS_NS {
class FixAveAtom;
class FixStoreState;
}  // namespace LAMMPS_NS

namespace tessera {

// Nothing if only the host can take the fix's samples.
std::optional<AtomQuantities> sampled_by(const LAMMPS_NS::FixAveAtom& fix);
std::optional<AtomQuantities> sampled_by(const LAMMPS_NS::FixStoreState& fix);

// Does the bookkeeping of end_of_step() for a sample that the device takes on the present step.
SamplePlace count_sample(LAMMPS_NS::FixAveAtom& fix);
SamplePlace count_sample(LAMMPS_NS::FixStoreState& fix);

// Whether any of its inputs is a compute or a variable.
bool stores_computed_values(const LAMMPS_NS::FixStoreState& fix);

}  // namespace tessera
