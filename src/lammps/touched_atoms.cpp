// Classes are told by name, since a LAMMPS without them could not cast to them.
#include "src/lammps/touched_atoms.h"

#include "fix_colvars.h"
#include "fix_restrain.h"
#include "fix_smd.h"
#include "src/lammps/enums.h"
#include "src/lammps/style_names.h"

namespace tessera {

using namespace LAMMPS_NS;

int groups_of(const Fix& fix) {
  if (!among(fix.style, "smd")) return fix.groupbit;
  const auto& smd = static_cast<const FixSMD&>(fix);
  return (smd.styleflag & lammps_enum::smd_couple) != 0 ? fix.groupbit | smd.group2bit
                                                        : fix.groupbit;
}

std::vector<tagint> atoms_named_by(const Fix& fix) {
  if (among(fix.style, "colvars")) {
    const auto& colvars = static_cast<const FixColvars&>(fix);
    return {colvars.taglist, colvars.taglist + colvars.num_coords};
  }
  const auto& restrain = static_cast<const FixRestrain&>(fix);
  std::vector<tagint> ids;
  for (int k = 0; k < restrain.nrestrain; ++k) {
    const int members = lammps_enum::members_of_restraint[restrain.rstyle[k]];
    ids.insert(ids.end(), restrain.ids[k], restrain.ids[k] + members);
  }
  return ids;
}

bool idles_at_end_of_step(const Fix& fix) {
  return among(fix.style, "colvars") && static_cast<const FixColvars&>(fix).store_forces == 0;
}

}  // namespace tessera
