// Reads the fix that LAMMPS makes for a dynamic group.
#pragma once

namespace LAMMPS_NS {
class FixGroup;
class LAMMPS;
class Region;
}  // namespace LAMMPS_NS

namespace tessera {

struct GroupCriteria {
  int group;     // its own bit
  int excluded;  // the bit of `exclude`, or 0
  // Each of these may be null.
  const LAMMPS_NS::Region* region;
  const char* variable;
  const char* other_keyword;
};

// After its init().
GroupCriteria criteria_of(const LAMMPS_NS::FixGroup& fix);

// The bits of all dynamic groups.
int dynamic_groups(const LAMMPS_NS::LAMMPS& lmp);

// Gives LAMMPS's ghosts the group bits of their atoms. All ranks call it.
void forward_groups(const LAMMPS_NS::LAMMPS& lmp);

}  // namespace tessera
