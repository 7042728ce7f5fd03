#include "pair/scale_factors.h"

#include "force.h"
#include "input.h"
#include "pair/pair_bridge.h"
#include "step/sub_styles.h"
#include "update.h"
#include "variable.h"

namespace tessera {
namespace {

using Members = PairHybridMembers;

LAMMPS_NS::PairHybridScaled* scaled_hybrid(const LAMMPS_NS::LAMMPS& lmp) {
  return dynamic_cast<LAMMPS_NS::PairHybridScaled*>(lmp.force->pair);
}

}  // namespace

std::vector<std::string> scale_variables(const LAMMPS_NS::LAMMPS& lmp) {
  const LAMMPS_NS::PairHybridScaled* hybrid = scaled_hybrid(lmp);
  return hybrid != nullptr ? hybrid->*&Members::scalevars : std::vector<std::string>{};
}

bool send_scale_factors(LAMMPS_NS::LAMMPS& lmp, LAMMPS_NS::bigint step) {
  LAMMPS_NS::PairHybridScaled* hybrid = scaled_hybrid(lmp);
  if (hybrid == nullptr) return false;
  LAMMPS_NS::Variable& variables = *lmp.input->variable;
  // After a halt the device is behind LAMMPS's clock.
  const LAMMPS_NS::bigint queued_to = std::exchange(lmp.update->ntimestep, step);
  bool changed = false;
  for (int k = 0; k < hybrid->*&Members::nstyles; ++k) {
    double& scale = (hybrid->*&Members::scaleval)[k];
    if (const int variable = (hybrid->*&Members::scaleidx)[k]; variable >= 0) {
      const std::string& name = (hybrid->*&Members::scalevars)[variable];
      scale = variables.compute_equal(variables.find(name.c_str()));
    }
    auto* bridge = dynamic_cast<PairBridge*>((hybrid->*&Members::styles)[k]);
    if (bridge != nullptr) changed |= bridge->set_scale(scale);
  }
  lmp.update->ntimestep = queued_to;
  return changed;
}

}  // namespace tessera
