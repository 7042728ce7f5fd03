#include "src/lammps/groups.h"

#include "comm.h"
#include "fix_group.h"
#include "lammps.h"
#include "src/lammps/lists.h"
#include "src/lammps/version.h"

namespace tessera {

GroupCriteria criteria_of(const LAMMPS_NS::FixGroup& fix) {
  return {fix.gbit, excluded_group(fix), fix.region, fix.idvar,
          fix.propflag != 0 ? "property" : widening_keyword(fix)};
}

int dynamic_groups(const LAMMPS_NS::LAMMPS& lmp) {
  int bits = 0;
  for (const LAMMPS_NS::Fix* fix : all_fixes(lmp.modify)) {
    if (const auto* group = dynamic_cast<const LAMMPS_NS::FixGroup*>(fix)) bits |= group->gbit;
  }
  return bits;
}

void forward_groups(const LAMMPS_NS::LAMMPS& lmp) {
  // Each such fix sends all the bits.
  const std::vector<LAMMPS_NS::Fix*> fixes = lmp.modify->get_fix_by_style("^GROUP$");
  if (!fixes.empty()) lmp.comm->forward_comm(fixes.front());
}

}  // namespace tessera
