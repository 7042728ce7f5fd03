#pragma once

#include <memory>

#include "src/run/host_integration.h"
#include "src/run/resident_run.h"
#include "verlet.h"

namespace tessera {

// The run style verlet/gpu. If the script allows, it keeps the atoms on the device for the whole
// run. Otherwise it calls LAMMPS's hooks as Verlet does, and only the forces are offloaded.
class VerletGPU final : public LAMMPS_NS::Verlet {
 public:
  using Verlet::Verlet;

  void init() override;
  void setup(int output_flag) override;
  void run(int steps) override;
  void cleanup() override;

  // Of the last `package gpu`, for the next.
  Options package_options;

 private:
  bool choose_resident();
  PrecisionChoice::Purpose purpose_of_step() const;
  void run_resident(int steps);
  // False once all steps are done, or the time is up.
  bool goes_on(int done, int steps);
  void offload_step();
  bool clears_more_than_forces() const;
  void clear_forces();
  bool forces_ignore_ghosts() const;
  void compute_offloaded_forces(bool updates_ghosts);

  std::shared_ptr<Context> context_;
  std::optional<ResidentRun> resident_;
  HostIntegration integration_{*lmp};
  HostForces host_forces_ = HostForces::partial_sums;
  bool forces_involve_host_ = true;
};

}  // namespace tessera
