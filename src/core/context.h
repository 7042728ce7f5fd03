#pragma once

#include <memory>

#include "fix.h"
#include "lib/analysis/neighborhood.h"
#include "lib/step/stepper.h"
#include "src/core/offload_forces.h"
#include "src/core/regions.h"
#include "src/core/report.h"
#include "src/core/sampling.h"

namespace tessera {

// All of Tessera's state for one LAMMPS instance. Fix GPU and the styles share it, since LAMMPS
// destroys them in no order that we can rely on.
struct Context {
  Context(LAMMPS_NS::LAMMPS* lmp, const Options& options);

  // Null if there has been no `package gpu`.
  static std::shared_ptr<Context> find(const LAMMPS_NS::LAMMPS& lmp);
  // Acts as `package gpu 0` in that case.
  static std::shared_ptr<Context> of(LAMMPS_NS::LAMMPS* lmp);

  // Readies `neighborhood` for the atoms as they are now, wherever that is. All ranks call it.
  NeighborView find_neighbors(const NeighborQuery& query);

  const Options options;
  System system;
  ForcePipeline pipeline;
  std::unique_ptr<Stepper> stepper;
  HostThreads threads;
  PrecisionChoice precision;
  AtomOwner atoms;
  StyleSet styles;
  OffloadForces offload;
  Sampling sampling;
  Neighborhood neighborhood;
  Regions regions;
  Report report;
  bool ghosts_may_move = false;  // in this run; see moved_ghosts.h

 private:
  const LAMMPS_NS::LAMMPS& lmp_;
};

// The fix that `package gpu` creates, by which styles find the context.
struct PackageFix : LAMMPS_NS::Fix {
  static constexpr const char* fix_id = "package_gpu";
  using Fix::Fix;

  std::shared_ptr<Context> context;
};

}  // namespace tessera
