// The fixes that spin, brake and hold finite spheres.
#include "src/core/registry.h"

#include "fix_freeze.h"
#include "fix_nph_sphere.h"
#include "fix_npt_sphere.h"
#include "fix_nve_sphere.h"
#include "fix_nvt_sphere.h"
#include "fix_viscous_sphere.h"
#include "lib/external/applied_force.h"
#include "lib/integrators/velocity_verlet.h"
#include "library.h"
#include "src/styles/fix/nose_hoover_gpu.h"
#include "src/styles/fix/per_atom_fix.h"

namespace tessera {
namespace {

Rotation rotation_of_spheres(double inertia, int updates_dipoles, int splits) {
  const DipoleUpdate scheme = splits != 0 ? DipoleUpdate::splitting : DipoleUpdate::euler;
  return {Particles::spheres, inertia, updates_dipoles != 0 ? scheme : DipoleUpdate::none};
}

struct NveSphere final : FixOnDevice<LAMMPS_NS::FixNVESphere, VelocityVerlet> {
  using FixOnDevice::FixOnDevice;

  StepAction& send_state() override {
    action().configure(groupbit, time_step(), rotation_of_spheres(inertia, extra, dlm));
    return action();
  }
};

template <class Cpu>
struct NoseHooverSphere final : NoseHooverGPU<Cpu> {
  using NoseHooverGPU<Cpu>::NoseHooverGPU;

  void amend(NoseHooverSettings& settings, NoseHooverState& /*state*/) const override {
    settings.rotation = rotation_of_spheres(this->inertia, this->dipole_flag, this->dlm_flag);
  }
};

struct FreezeGPU final : PerAtomFix<LAMMPS_NS::FixFreeze, Freeze> {
  using PerAtomFix::PerAtomFix;

  Freeze operation() override { return {}; }
  RankTally tally() override { return {foriginal, &force_flag}; }
};

struct ViscousSphere final : PerAtomFix<LAMMPS_NS::FixViscousSphere, SpinDrag> {
  using PerAtomFix::PerAtomFix;

  std::vector<Argument> arguments() override { return {{scalevarid}}; }
  bool renews_computes() const override { return false; }
  SpinDrag operation() override { return {}; }
  std::vector<double> table() const override {
    std::vector<double> frictions(atom->ntypes, gamma);
    for (int type = 0; scalegamma != nullptr && type < atom->ntypes; ++type)
      frictions[type] *= scalegamma[type + 1];
    return frictions;
  }
};

}  // namespace

void add_sphere_fixes(Registry& registry) {
  using namespace LAMMPS_NS;
  registry.fix<NoseHooverSphere<FixNPHSphere>>("nph/sphere/gpu");
  registry.fix<NoseHooverSphere<FixNPTSphere>>("npt/sphere/gpu");
  registry.fix<NoseHooverSphere<FixNVTSphere>>("nvt/sphere/gpu");
  registry.fix<NveSphere>("nve/sphere/gpu");
  if (lammps_config_has_package("GRANULAR") != 0) registry.fix<FreezeGPU>("freeze/gpu");
  if (lammps_config_has_package("EXTRA-FIX") != 0)
    registry.fix<ViscousSphere>("viscous/sphere/gpu");
}

}  // namespace tessera
