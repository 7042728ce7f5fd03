#include "src/lammps/shock_fixes.h"

#include "fix_msst.h"
#include "fix_nphug.h"

namespace tessera {

using LAMMPS_NS::Fix, LAMMPS_NS::FixMSST, LAMMPS_NS::FixNPHug;

Hugoniot hugoniot_of(const Fix& nphug) {
  const auto& fix = static_cast<const FixNPHug&>(nphug);
  const bool uniaxial = fix.uniaxial == 1;
  return {true, uniaxial, uniaxial ? fix.idir : 0, fix.e0, fix.v0, fix.p0, 0};
}

LAMMPS_NS::Compute* energy_of_nphug(const Fix& nphug) {
  return static_cast<const FixNPHug&>(nphug).pe;
}

MsstMembers members_of_msst(const Fix& msst) {
  auto& fix = const_cast<FixMSST&>(static_cast<const FixMSST&>(msst));
  return {fix.temperature,  fix.pressure,
          fix.pe,           fix.dftb != 0,
          fix.direction,    fix.velocity,
          fix.qmass,        fix.mu,
          fix.total_mass,   fix.v0,
          fix.p0,           fix.omega[fix.direction],
          fix.velocity_sum, fix.lagrangian_position};
}

}  // namespace tessera
