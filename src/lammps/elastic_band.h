// What fix neb keeps private.
#pragma once

#include <optional>

#include "compute.h"
#include "fix.h"

namespace tessera {

struct BandMembers {
  LAMMPS_NS::Compute* energy;
  double spring, perpendicular_spring, first_spring, last_spring;
  // The options of `end`: first, last, last/efirst or last/efirst/middle, and the latter alone.
  bool frees_first, frees_last, last_aims_at_first, middle_aims_at_first;
  double &first_target, &last_target;
};
BandMembers members_of_band(const LAMMPS_NS::Fix& neb);

// Under `parallel ideal` or `equal`, how far the replica is past its ideal place. All replicas call
// it, once the fix has their energies and lengths.
std::optional<double> distance_past_ideal(LAMMPS_NS::Fix& neb);

}  // namespace tessera
