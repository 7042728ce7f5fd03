// What the fixes that exchange heat or momentum keep private.
#pragma once

#include "fix.h"
#include "lib/baths/velocity_swaps.h"

namespace LAMMPS_NS {
class Compute;
class FixEHEX;
class FixHeat;
class FixTempCSLD;
class FixThermalConductivity;
class FixViscosity;
class Region;
}  // namespace LAMMPS_NS

namespace tessera {

// The settings and state of fix heat or fix ehex.
struct HeatMembers {
  double &flux, &scale, &mass;
  const LAMMPS_NS::Region* region;
  const char* variable = nullptr;
  bool constrains = false, corrects = false;
};
HeatMembers members_of(const LAMMPS_NS::FixHeat& heat);
HeatMembers members_of(const LAMMPS_NS::FixEHEX& ehex);

// The same of fix thermal/conductivity or fix viscosity.
struct SwapMembers {
  SwapSettings settings;
  double& total;
};
SwapMembers members_of(const LAMMPS_NS::FixThermalConductivity& conductivity);
SwapMembers members_of(const LAMMPS_NS::FixViscosity& viscosity);

// The same of fix temp/csld.
struct CsldMembers {
  LAMMPS_NS::Compute* temperature;
  const char* variable;
  double &start, &stop, &period, &target, &energy;
};
CsldMembers members_of(const LAMMPS_NS::FixTempCSLD& csld);

}  // namespace tessera
