// The fixes that hold atoms or whole groups in place.

#include "domain.h"
#include "fix/rule_fix.h"
#include "fix/styles.h"
#include "fix_momentum.h"
#include "fix_recenter.h"
#include "fix_spring.h"
#include "fix_spring_self.h"
#include "integrate/centre_of_mass.h"
#include "integrate/springs.h"

namespace tessera {

namespace {

class SpringSelfGPU final : public RuleFix<LAMMPS_NS::FixSpringSelf, SelfSpring> {
 public:
  using RuleFix::RuleFix;

 private:
  std::vector<Argument> arguments() override { return {{kstr, &k, 1, false}}; }
  SelfSpring rule() override { return {axes_of(xflag, yflag, zflag), k}; }
  RankTally tally() override { return {&espring}; }
  CarriedValues::Reader carried() const override {
    return [this](int host, double* values) { std::copy_n(xoriginal[host], 3, values); };
  }
};

class SpringGPU final : public RuleFix<LAMMPS_NS::FixSpring, GroupSpring> {
 public:
  using RuleFix::RuleFix;

  void fetch_state() override {
    store_vector(solution().pull, ftotal);
    ftotal[3] = solution().tension;
    espring = solution().energy;
  }

 private:
  // The values of the CPU class's styleflag.
  enum Kind { tether, couple };

  int groups() const override { return styleflag == couple ? groupbit | group2bit : groupbit; }
  GroupSpring rule() override {
    const Vec3d axes = axes_of(xflag, yflag, zflag);
    const Vec3d point = replace_along(axes, {}, {xc, yc, zc});
    const double near = inverse_mass(masstotal);
    if (styleflag == tether) return {groupbit, 0, near, 0, axes, -point, k_spring, r0};
    return {groupbit, group2bit, near, inverse_mass(masstotal2), axes, point, k_spring, r0};
  }
};

class RecenterGPU final : public RuleFix<LAMMPS_NS::FixRecenter, Recentre> {
 public:
  using RuleFix::RuleFix;

  void fetch_state() override {
    store_vector(solution().shift, shift);
    distance = std::sqrt(norm_sq(solution().shift));
  }

 private:
  // The values of the CPU class's scaleflag.
  enum Units { box, lattice, fraction };

  int groups() const override { return groupbit | group2bit; }
  Recentre rule() override {
    const Vec3d initial = axes_of(xinitflag, yinitflag, zinitflag);
    return {groupbit,
            group2bit,
            inverse_mass(masstotal),
            axes_of(xflag, yflag, zflag),
            replace_along(initial, {xcom, ycom, zcom}, {xinit, yinit, zinit}),
            scaleflag == fraction ? Vec3d{1, 1, 1} - initial : Vec3d{}};
  }
};

class MomentumGPU final : public RuleFix<LAMMPS_NS::FixMomentum, RemoveMomentum> {
 public:
  using RuleFix::RuleFix;

  // In a flow, LAMMPS may give each atom the velocity of its unwrapped image.
  bool yield_end_of_step(LAMMPS_NS::bigint step, HostTurns earlier) override {
    const bool in_flow = angular != 0 && domain->deform_vremap != 0;
    return RuleFix::yield_end_of_step(step, in_flow ? HostTurns::write : earlier);
  }

 private:
  int groups() const override { return masstotal != 0 ? groupbit : 0; }
  RemoveMomentum rule() override {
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
