// The values of `tabstyle` that the bonded table styles keep in their source files.
#pragma once

namespace tessera::lammps_enum {

inline constexpr int linear_bond_table = 1;
// Also that of dihedrals.
inline constexpr int linear_angle_table = 0;

}  // namespace tessera::lammps_enum
