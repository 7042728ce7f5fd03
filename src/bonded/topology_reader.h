#pragma once

#include <functional>

#include "bonded/topology.h"
#include "lammps.h"

namespace tessera {

// Turns groups of LAMMPS's owned and ghost atoms into groups of owned atoms with periodic shifts.
class TopologyReader {
 public:
  explicit TopologyReader(const LAMMPS_NS::LAMMPS& lmp);

  void add(const int* atoms, int members, int type);
  // Visits each bond, angle, dihedral or improper of one of LAMMPS's lists once. An entry holds the
  // atoms, then the type.
  void for_each_entry(int** list, int count, int members,
                      const std::function<void(const int*)>& visit) const;

  const HostTopology& topology() const { return topology_; }

 private:
  const LAMMPS_NS::LAMMPS& lmp_;
  Box box_;
  HostTopology topology_;
};

}  // namespace tessera
