#pragma once

#include "angle_dipole.h"
#include "force.h"
#include "lib/bonded/potentials/dipole_angle.h"
#include "src/styles/bonded/bonded_gpu.h"

namespace tessera {

struct AngleDipole final : BondedGPU<LAMMPS_NS::AngleDipole, DipoleAngle> {
  using BondedGPU::BondedGPU;
  Coefficients coefficients(int type) const override { return {k[type], std::cos(gamma0[type])}; }
  // The CPU class raises the error.
  std::string own_cpu_reason() override {
    return force->newton_bond == 0 ? "newton off for bonds" : "";
  }
  std::string difference() const override {
    return "the stress tensor includes the forces of angle style dipole, which add nothing to the "
           "pressure. The CPU leaves them out, and differs here";
  }
};

}  // namespace tessera
