// What the other classes need to know of compute centroid/stress/atom. Defined beside the other
// per-atom computes, in atom_quantity.cpp.
#pragma once

#include "src/lammps/atom_quantity.h"

namespace tessera {

// The values of a compute's pressatomflag.
inline constexpr int reads_plain_virials = 1;
inline constexpr int reads_centroid_virials = 2;

// Whether any compute has this bit in that flag.
bool any_compute(const LAMMPS_NS::LAMMPS& lmp, int reads);
// Whether any compute centroid/stress/atom counts the fixes.
bool centroid_stress_counts_fixes(const LAMMPS_NS::LAMMPS& lmp);

// The compute as if it were a stress/atom. Empty if its velocities have a bias.
std::optional<AtomQuantity> as_plain_stress(const LAMMPS_NS::LAMMPS& lmp,
                                            const LAMMPS_NS::Compute& centroid_stress);

}  // namespace tessera
