#include "src/lammps/minimizers.h"

#include <memory>
#include <string>
#include <tuple>
#include <typeinfo>
#include <utility>

#include "fix_box_relax.h"
#include "min.h"
#include "update.h"

namespace tessera {

void replace_minimizer(LAMMPS_NS::LAMMPS& lmp, const char* style) {
  const auto settings_of = [](LAMMPS_NS::Min& min) {
    return std::tie(min.dmax, min.linestyle, min.normstyle, min.delaystep, min.dtgrow, min.dtshrink,
                    min.alpha0, min.alphashrink, min.tmax, min.tmin, min.integrator,
                    min.halfstepback_flag, min.delaystep_start_flag, min.max_vdotf_negatif,
                    min.abcflag);
  };
  const std::unique_ptr<LAMMPS_NS::Min> old(std::exchange(lmp.update->minimize, nullptr));
  std::string name = style;
  char* word = name.data();
  lmp.update->create_minimize(1, &word, 0);
  settings_of(*lmp.update->minimize) = settings_of(*old);
}

bool has_extra_atom_coordinates(const LAMMPS_NS::Min& minimizer) {
  return minimizer.nextra_atom != 0;
}

std::optional<BoxRelaxMembers> members_of_box_relax(const LAMMPS_NS::Fix& fix) {
  if (typeid(fix) != typeid(LAMMPS_NS::FixBoxRelax)) return std::nullopt;
  const auto& relax = static_cast<const LAMMPS_NS::FixBoxRelax&>(fix);
  return BoxRelaxMembers{relax.allremap != 0 ? 1 : relax.groupbit, relax.temperature,
                         relax.pressure};
}

}  // namespace tessera
