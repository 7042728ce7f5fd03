#pragma once

#include <memory>
#include <string>

#include "plugin/context.h"
#include "verlet.h"

namespace tessera {

class VerletGPU final : public LAMMPS_NS::Verlet {
 public:
  using Verlet::Verlet;

  void init() override;
  void run(int steps) override;

  std::string step_mode() const { return "offload (the integrator runs on the host)"; }

 private:
  void offload_step();
  void reneighbor_on_host();
  void compute_offloaded_forces();

  std::shared_ptr<Context> context_;
};

}  // namespace tessera
