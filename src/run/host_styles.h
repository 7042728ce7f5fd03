#pragma once

#include <optional>
#include <string>
#include <vector>

#include "src/core/context.h"

namespace tessera {

// For the log, such as "pair_style hybrid with meam".
std::vector<std::string> force_styles_on_host(const LAMMPS_NS::LAMMPS& lmp);

// Computes the CPU's force styles and sub-styles of a resident step, while the device computes its
// own. LAMMPS must have the positions and the ghosts, and the device styles' tallies must be clear.
class HostStyles {
 public:
  // Returns this rank's share of their virial.
  Tensor<double> compute(const LAMMPS_NS::LAMMPS& lmp, OffloadForces& offload, int eflag,
                         int vflag);
  // Sets a CPU kspace style up for a box that the device has changed.
  void follow_box(const LAMMPS_NS::LAMMPS& lmp);

 private:
  std::optional<Box> kspace_box_;
};

}  // namespace tessera
