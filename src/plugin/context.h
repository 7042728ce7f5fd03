#pragma once

#include <memory>

#include "atoms/system.h"
#include "plugin/options.h"
#include "plugin/report.h"
#include "step/resident_run.h"

namespace tessera {

// All of Tessera's state for one LAMMPS instance. Fix GPU and the styles share it, since LAMMPS
// destroys them in no order that we can rely on.
struct Context {
  Context(LAMMPS_NS::LAMMPS* lmp, const Options& options);

  // Acts as `package gpu 0` if there has been no such command.
  static std::shared_ptr<Context> of(LAMMPS_NS::LAMMPS* lmp);

  const Options options;
  System system;
  ForceSet forces;
  PrecisionChoice precision;
  AtomLink link;
  StyleSet styles;
  OffloadForces offload;
  ResidentRun resident;
  Report report;
  bool ghosts_may_move = false;  // in this run; see step/moved_ghosts.h
};

}  // namespace tessera
