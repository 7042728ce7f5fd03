#pragma once

#include "lammps.h"

namespace tessera {

struct NveGPU;

// Calls the integrators for verlet/gpu's offloaded steps. Under a lone `nve`, a step whose
// velocities nothing reads leaves its last kick to the next, which saves a pass over the atoms.
class HostIntegration {
 public:
  explicit HostIntegration(LAMMPS_NS::LAMMPS& lmp) : lmp_(lmp) {}

  void begin_step(int vflag);
  void end_step();
  // Makes a kick that is still owed.
  void close();

 private:
  LAMMPS_NS::LAMMPS& lmp_;
  NveGPU* owing_ = nullptr;
};

}  // namespace tessera
