#include "src/run/scale_factors.h"

#include "force.h"
#include "input.h"
#include "src/lammps/hybrids.h"
#include "src/lammps/style_names.h"
#include "src/styles/pair/device_pair.h"
#include "update.h"
#include "variable.h"

namespace tessera {

std::vector<std::string> scale_variables(const LAMMPS_NS::LAMMPS& lmp) {
  std::vector<std::string> names;
  if (lmp.force->pair == nullptr) return names;
  for (const auto& sub : sub_styles(*lmp.force->pair)) {
    if (sub.scale_variable != nullptr) add_once(names, sub.scale_variable);
  }
  return names;
}

bool send_scale_factors(LAMMPS_NS::LAMMPS& lmp, LAMMPS_NS::bigint step) {
  if (lmp.force->pair == nullptr) return false;
  LAMMPS_NS::Variable& variables = *lmp.input->variable;
  // After an interrupt the device is behind LAMMPS's clock.
  const LAMMPS_NS::bigint queued_to = std::exchange(lmp.update->ntimestep, step);
  bool changed = false;
  for (const auto& sub : sub_styles(*lmp.force->pair)) {
    if (sub.scale_variable != nullptr)
      *sub.scale = variables.compute_equal(variables.find(sub.scale_variable));
    auto* ours = dynamic_cast<DevicePair*>(sub.style);
    if (ours != nullptr && sub.scale != nullptr) changed |= ours->set_scale(*sub.scale);
  }
  lmp.update->ntimestep = queued_to;
  return changed;
}

}  // namespace tessera
