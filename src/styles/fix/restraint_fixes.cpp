// The fixes that hold atoms or whole groups in place.

#include "domain.h"
#include "fix_momentum.h"
#include "fix_recenter.h"
#include "fix_spring.h"
#include "fix_spring_self.h"
#include "group.h"
#include "lib/external/centre_of_mass.h"
#include "lib/external/springs.h"
#include "src/core/registry.h"
#include "src/lammps/enums.h"
#include "src/styles/fix/per_atom_fix.h"

namespace tessera {

namespace {

// 0 for a dynamic group, which the device weighs on each step.
double fixed_inverse_mass(const LAMMPS_NS::Group& groups, int index, double mass) {
  return groups.dynamic[index] != 0 ? 0 : inverse_mass(mass);
}

struct SpringSelfGPU final : PerAtomFix<LAMMPS_NS::FixSpringSelf, SelfSpring> {
  using PerAtomFix::PerAtomFix;

  std::vector<Argument> arguments() override { return {{kstr, &k, 1, Sign::not_negative}}; }
  bool renews_computes() const override { return false; }
  SelfSpring operation() override { return {axes_of(xflag, yflag, zflag), k}; }
  RankTally tally() override { return {&espring}; }
  CarriedValues::Reader carried() const override {
    return [this](int host, double* values) { std::copy_n(xoriginal[host], 3, values); };
  }
};

struct SpringGPU final : PerAtomFix<LAMMPS_NS::FixSpring, GroupSpring> {
  using PerAtomFix::PerAtomFix;

  void fetch_state() override {
    store_vector(solution().pull, ftotal);
    ftotal[3] = solution().tension;
    espring = solution().energy;
  }
  int groups() const override {
    return styleflag == lammps_enum::couple ? groupbit | group2bit : groupbit;
  }
  GroupSpring operation() override {
    const Vec3d axes = axes_of(xflag, yflag, zflag);
    const Vec3d point = replace_along(axes, {}, {xc, yc, zc});
    const double near = fixed_inverse_mass(*group, igroup, masstotal);
    if (styleflag == lammps_enum::tether) return {groupbit, 0, near, 0, axes, -point, k_spring, r0};
    const double far = fixed_inverse_mass(*group, igroup2, masstotal2);
    return {groupbit, group2bit, near, far, axes, point, k_spring, r0};
  }
};

struct RecenterGPU final : PerAtomFix<LAMMPS_NS::FixRecenter, Recentre> {
  using PerAtomFix::PerAtomFix;

  void fetch_state() override {
    store_vector(solution().shift, shift);
    distance = std::sqrt(norm_sq(solution().shift));
  }
  int groups() const override { return groupbit | group2bit; }
  Recentre operation() override {
    const Vec3d initial = axes_of(xinitflag, yinitflag, zinitflag);
    return {groupbit,
            group2bit,
            fixed_inverse_mass(*group, igroup, masstotal),
            axes_of(xflag, yflag, zflag),
            replace_along(initial, {xcom, ycom, zcom}, {xinit, yinit, zinit}),
            scaleflag == lammps_enum::fractional_units ? Vec3d{1, 1, 1} - initial : Vec3d{}};
  }
};

struct MomentumGPU final : PerAtomFix<LAMMPS_NS::FixMomentum, RemoveMomentum> {
  using PerAtomFix::PerAtomFix;

  // In a flow, LAMMPS may give each atom the velocity of its unwrapped image.
  bool yield_end_of_step(LAMMPS_NS::bigint step, EarlierFixes earlier) override {
    const bool in_flow = angular != 0 && domain->deform_vremap != 0;
    return PerAtomFix::yield_end_of_step(step, in_flow ? EarlierFixes::write : earlier);
  }
  int groups() const override { return dynamic != 0 || masstotal != 0 ? groupbit : 0; }
  RemoveMomentum operation() override {
    return {linear != 0 ? axes_of(xflag, yflag, zflag) : Vec3d{},
            dynamic != 0 ? 0 : inverse_mass(masstotal), angular != 0, rescale != 0};
  }
};

}  // namespace

void add_restraint_fixes(Registry& registry) {
  registry.fix<MomentumGPU>("momentum/gpu");
  registry.fix<RecenterGPU>("recenter/gpu");
  registry.fix<SpringGPU>("spring/gpu");
  registry.fix<SpringSelfGPU>("spring/self/gpu");
}

}  // namespace tessera
