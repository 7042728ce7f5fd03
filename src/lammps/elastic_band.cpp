#include "src/lammps/elastic_band.h"

#include "fix_neb.h"
#include "src/lammps/enums.h"

namespace tessera {

using namespace LAMMPS_NS;

BandMembers members_of_band(const Fix& neb) {
  auto& fix = static_cast<FixNEB&>(const_cast<Fix&>(neb));
  return {fix.pe,
          fix.kspring,
          fix.kspringPerp,
          fix.kspringIni,
          fix.kspringFinal,
          fix.FreeEndIni,
          fix.FreeEndFinal,
          fix.FreeEndFinalWithRespToEIni,
          fix.FinalAndInterWithRespToEIni,
          fix.EIniIni,
          fix.EFinalIni};
}

std::optional<double> distance_past_ideal(Fix& neb) {
  auto& fix = static_cast<FixNEB&>(neb);
  if (fix.neb_mode == lammps_enum::springs_to_neighbors) return std::nullopt;
  fix.calculate_ideal_positions();
  return fix.actualPos - fix.idealPos;
}

}  // namespace tessera
