#pragma once

#include "error.h"
#include "fix.h"
#include "lib/actions/step_action.h"
#include "src/styles/fix/clock_variables.h"
#include "update.h"

namespace tessera {

// A thermostat's target on LAMMPS's present step: its variable, or else a ramp over the run.
inline double target_temperature(LAMMPS_NS::LAMMPS* lmp, const LAMMPS_NS::Fix& fix,
                                 const char* variable, const double& start, const double& stop) {
  const LAMMPS_NS::Update& update = *lmp->update;
  if (variable == nullptr) {
    return Ramp{update.beginstep, update.endstep}.between(start, stop, update.ntimestep);
  }
  const double target = present_value(lmp, variable);
  if (target < 0) {
    lmp->error->all(FLERR, LAMMPS_NS::Error::NOLASTLINE,
                    fmt::format("Fix {} variable {} returned negative temperature at step {}. Keep "
                                "it at or above zero",
                                fix.style, variable, update.ntimestep));
  }
  return target;
}

}  // namespace tessera
