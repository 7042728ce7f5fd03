// The fixes that steer atoms: drag, oneway and ti/spring.

#include "domain.h"
#include "fix_drag.h"
#include "fix_oneway.h"
#include "fix_ti_spring.h"
#include "lib/external/steering.h"
#include "src/core/registry.h"
#include "src/lammps/motion_fixes.h"
#include "src/styles/fix/per_atom_fix.h"

namespace tessera {

namespace {

struct DragGPU final : PerAtomFix<LAMMPS_NS::FixDrag, PullToPoint> {
  using PerAtomFix::PerAtomFix;

  // A wrap along an axis that is left out may move the atom along the others.
  bool sees_wrapping() const override {
    return domain->triclinic != 0 && xflag + yflag + zflag < 3;
  }
  PullToPoint operation() override {
    const Vec3d axes = axes_of(xflag, yflag, zflag);
    return {axes, replace_along(axes, {}, {xc, yc, zc}), f_mag, delta};
  }
  RankTally tally() override { return {ftotal, &force_flag}; }
};

struct OneWayGPU final : PerAtomFix<LAMMPS_NS::FixOneWay, OneWay> {
  using PerAtomFix::PerAtomFix;

  std::string obstacle() const override {
    return direction_of_oneway(*this) ? PerAtomFix::obstacle() : "an unknown direction";
  }
  const LAMMPS_NS::Region* confined_to() const override { return region; }
  OneWay operation() override { return {direction_of_oneway(*this).value_or(Vec3d{})}; }
};

struct TiSpringGPU final : PerAtomFix<LAMMPS_NS::FixTISpring, EinsteinBlend> {
  using PerAtomFix::PerAtomFix;

  // The CPU class's hook touches no atom, and only sets lambda from the clock.
  void begin_step(LAMMPS_NS::bigint step) override {
    initial_integrate(0);
    action().set_operation(step, operation());
  }
  EinsteinBlend operation() override {
    const TiSpringMembers spring = members_of_ti_spring(*this);
    if (update->ntimestep < spring.first_step) return {};
    return {spring.stiffness, spring.lambda};
  }
  RankTally tally() override { return {members_of_ti_spring(*this).energy}; }
  CarriedValues::Reader carried() const override {
    return [sites = members_of_ti_spring(*this).sites](int host, double* values) {
      std::copy_n(sites[host], 3, values);
    };
  }
};

}  // namespace

void add_steering_fixes(Registry& registry) {
  registry.fix<DragGPU>("drag/gpu");
  registry.fix<OneWayGPU>("oneway/gpu");
  registry.fix<TiSpringGPU>("ti/spring/gpu");
}

}  // namespace tessera
