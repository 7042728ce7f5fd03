#pragma once

#include <string>
#include <vector>

#include "fix.h"
#include "lammps.h"
#include "src/core/options.h"

namespace tessera {

// Whether the fix acts only in rebuilds that it announces, which a resident run leaves to the host.
bool acts_in_announced_rebuilds(const LAMMPS_NS::Fix& fix);

std::vector<std::string> force_styles_on_host(const LAMMPS_NS::LAMMPS& lmp);

// Whether any code of the host's runs between the clearing of the forces and their reverse
// communication. It may read ghosts and push them, which the device never does.
bool forces_involve_host(const LAMMPS_NS::LAMMPS& lmp);

// Everything in the script that keeps a run from being resident. Call after LAMMPS's init.
std::vector<std::string> obstacles_to_residence(LAMMPS_NS::LAMMPS* lmp, const Options& options);

// For the log. Stops with an ERROR if there are obstacles and the user insists on a resident step.
std::string describe_step_mode(LAMMPS_NS::LAMMPS* lmp, const Options& options,
                               const std::vector<std::string>& obstacles);

}  // namespace tessera
