// What LAMMPS's minimizers and fix box/relax keep private.
#pragma once

#include <optional>

namespace LAMMPS_NS {
class Compute;
class Fix;
class LAMMPS;
class Min;
}  // namespace LAMMPS_NS

namespace tessera {

// Does what `min_style` does, but keeps the settings of `min_modify`.
void replace_minimizer(LAMMPS_NS::LAMMPS& lmp, const char* style);

// Whether a pair style has added some, as that of eFF does.
bool has_extra_atom_coordinates(const LAMMPS_NS::Min& minimizer);

struct BoxRelaxMembers {
  int dilated_group;  // its bit
  const LAMMPS_NS::Compute* temperature;
  const LAMMPS_NS::Compute* pressure;
};
// After its init(). Nothing for any other fix.
std::optional<BoxRelaxMembers> members_of_box_relax(const LAMMPS_NS::Fix& fix);

}  // namespace tessera
