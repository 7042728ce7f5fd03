#pragma once

#include <memory>

#include "compute_temp.h"
#include "plugin/context.h"

namespace tessera {

// Sums on the device while the atoms are there.
class TempGPU final : public LAMMPS_NS::ComputeTemp {
 public:
  using ComputeTemp::ComputeTemp;

  // LAMMPS makes the temperature of its thermo output before it loads plugins.
  static void replace_thermo_temp(LAMMPS_NS::LAMMPS* lmp);
  static bool recounts_atoms(const Compute& compute) {
    return compute.*&TempGPU::dynamic_user != 0;
  }

  void post_constructor() override;
  void init() override;
  double compute_scalar() override;
  void compute_vector() override;

 private:
  bool atoms_on_device() const { return context_ && context_->resident.atoms_on_device(); }

  std::shared_ptr<Context> context_;
};

}  // namespace tessera
