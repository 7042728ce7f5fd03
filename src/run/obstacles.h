#pragma once

#include <string>
#include <vector>

#include "fix.h"
#include "lammps.h"
#include "src/core/options.h"

namespace tessera {

// Decides which /gpu fixes run on the host in the coming run. Call after LAMMPS's init.
void place_fixes(const LAMMPS_NS::LAMMPS& lmp);

// Whether any code of the host's runs between the clearing of the forces and their reverse
// communication. It may read ghosts and push them, which the device never does.
bool forces_involve_host(const LAMMPS_NS::LAMMPS& lmp);

// Everything in the script that keeps a run from being resident. Call after place_fixes().
std::vector<std::string> obstacles_to_residence(LAMMPS_NS::LAMMPS* lmp, const Options& options);

// A min_style that can keep the atoms on the device.
struct DeviceMinimizer {
 protected:
  ~DeviceMinimizer() = default;
};

// Does both for a minimization.
std::vector<std::string> obstacles_to_minimization(LAMMPS_NS::LAMMPS* lmp, const Options& options);

// For the log. Stops with an ERROR if there are obstacles and the user insists on a resident step.
std::string describe_step_mode(LAMMPS_NS::LAMMPS* lmp, const Options& options,
                               const std::vector<std::string>& obstacles);

}  // namespace tessera
