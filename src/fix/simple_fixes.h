#pragma once

#include "fix/fix_on_device.h"
#include "fix_addforce.h"
#include "fix_enforce2d.h"
#include "fix_nve.h"
#include "fix_setforce.h"
#include "integrate/applied_force.h"
#include "integrate/velocity_verlet.h"

namespace tessera {

struct NveGPU final : FixOnDevice<LAMMPS_NS::FixNVE, VelocityVerlet> {
  using FixOnDevice::FixOnDevice;

  StepAction& send_state() override {
    action().configure(groupbit, time_step());
    return action();
  }
};

struct Enforce2dGPU final : FixOnDevice<LAMMPS_NS::FixEnforce2D, EnforcePlane> {
  using FixOnDevice::FixOnDevice;

  StepAction& send_state() override {
    action().configure(groupbit);
    return action();
  }
};

struct SetForceGPU final : FixOnDevice<LAMMPS_NS::FixSetForce, SetForce> {
  using FixOnDevice::FixOnDevice;

  std::string obstacle() const override {
    if (varflag != CONSTANT) return "a variable";
    return region != nullptr ? "a region" : "";
  }
  StepAction& send_state() override {
    action().configure({groupbit, {xstyle, ystyle, zstyle}, {xvalue, yvalue, zvalue}},
                       {0, {foriginal[0], foriginal[1], foriginal[2]}});
    return action();
  }
  void fetch_state() override {
    const Vec3d total = action().reported().total;
    for (int axis = 0; axis < 3; ++axis) foriginal[axis] = total[axis];
    force_flag = 0;
  }
};

struct AddForceGPU final : FixOnDevice<LAMMPS_NS::FixAddForce, AddForce> {
  using FixOnDevice::FixOnDevice;

  std::string obstacle() const override {
    if (varflag != CONSTANT) return "a variable";
    // The CPU then keeps the virial of the last step that it acted on.
    if (nevery > 1 && thermo_virial != 0) return "both every and a virial";
    return region != nullptr ? "a region" : "";
  }
  StepAction& send_state() override {
    action().configure({groupbit, nevery, thermo_virial != 0, {xvalue, yvalue, zvalue}},
                       {foriginal[0], {foriginal[1], foriginal[2], foriginal[3]}});
    return action();
  }
  void fetch_state() override {
    const ForceSummary summary = action().reported();
    foriginal[0] = summary.potential_energy;
    for (int axis = 0; axis < 3; ++axis) foriginal[axis + 1] = summary.total[axis];
    force_flag = 0;
  }
};

}  // namespace tessera
