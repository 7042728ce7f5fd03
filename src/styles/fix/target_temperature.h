#pragma once

#include "error.h"
#include "fix.h"
#include "lib/actions/step_action.h"
#include "src/styles/fix/clock_variables.h"
#include "update.h"

namespace tessera {

// What a thermostat's variable gave on LAMMPS's present step, or else an ERROR.
inline double checked_temperature(LAMMPS_NS::LAMMPS* lmp, const LAMMPS_NS::Fix& fix,
                                  const char* variable, double target) {
  if (target < 0) {
    lmp->error->all(FLERR, LAMMPS_NS::Error::NOLASTLINE,
                    fmt::format("Fix {} variable {} returned negative temperature at step {}. Keep "
                                "it at or above zero",
                                fix.style, variable, lmp->update->ntimestep));
  }
  return target;
}

// A thermostat's target on LAMMPS's present step: its variable, or else a ramp over the run.
inline double target_temperature(LAMMPS_NS::LAMMPS* lmp, const LAMMPS_NS::Fix& fix,
                                 const char* variable, const double& start, const double& stop) {
  const LAMMPS_NS::Update& update = *lmp->update;
  if (variable == nullptr) {
    return Ramp{update.beginstep, update.endstep}.between(start, stop, update.ntimestep);
  }
  return checked_temperature(lmp, fix, variable, present_value(lmp, variable));
}

}  // namespace tessera
