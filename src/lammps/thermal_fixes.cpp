#include "src/lammps/thermal_fixes.h"

#include "fix_ehex.h"
#include "fix_heat.h"
#include "fix_temp_csld.h"
#include "fix_thermal_conductivity.h"
#include "fix_viscosity.h"

namespace tessera {

using namespace LAMMPS_NS;

HeatMembers members_of(const FixHeat& heat) {
  auto& fix = const_cast<FixHeat&>(heat);
  return {fix.heat_input, fix.scale, fix.masstotal, fix.region, fix.hstr};
}

HeatMembers members_of(const FixEHEX& ehex) {
  auto& fix = const_cast<FixEHEX&>(ehex);
  return {fix.heat_input,       fix.scale,   fix.masstotal, fix.region, nullptr,
          fix.constraints != 0, fix.hex == 0};
}

SwapMembers members_of(const FixThermalConductivity& conductivity) {
  auto& fix = const_cast<FixThermalConductivity&>(conductivity);
  return {{fix.groupbit, fix.edim, fix.nbin, fix.nswap, SwapSettings::Quantity::energy},
          fix.e_exchange};
}

SwapMembers members_of(const FixViscosity& viscosity) {
  auto& fix = const_cast<FixViscosity&>(viscosity);
  return {{fix.groupbit, fix.pdim, fix.nbin, fix.nswap, SwapSettings::Quantity::momentum, fix.vdim,
           fix.vtarget},
          fix.p_exchange};
}

CsldMembers members_of(const FixTempCSLD& csld) {
  auto& fix = const_cast<FixTempCSLD&>(csld);
  return {fix.temperature, fix.tstr,     fix.t_start, fix.t_stop,
          fix.t_period,    fix.t_target, fix.energy};
}

}  // namespace tessera
