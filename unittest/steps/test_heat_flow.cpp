// The fixes that drive a flow of heat or momentum: heat, ehex, thermal/conductivity and viscosity.

#include <gmock/gmock.h>

#include "library.h"
#include "unittest/steps/trajectory.h"
#include "unittest/support/one_rank_only.h"

namespace tessera::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

const char* const kTilt = "change_box all triclinic xy final 1.1 xz final -0.7 remap units box\n";
// The first reaches past a face of the box, where atoms wait to be wrapped.
const char* const kReservoirs = R"(
    region hot block INF 2 INF INF INF INF units box
    region cold block 3.3 5.4 INF INF INF INF units box
)";
const char* const kOwnMasses = R"(
    fix masses all property/atom rmass ghost yes
    variable own atom 1+(id%5)/4
    set atom * mass v_own
)";

RunCase flow(const std::string& name, const std::string& fixes, const std::string& columns,
             const std::string& system = small_melt(), const std::string& runs = "run 33") {
  return {name,
          {system, kTwoGroups, kFixedSchedule, kReservoirs, fixes, full_output(columns), runs}};
}

RunCase without_transfers(RunCase run_case) {
  run_case.check = [](const Simulation& simulation) {
    EXPECT_THAT(simulation.log(), testing::Not(HasSubstr("came to the host")));
  };
  return run_case;
}

std::vector<RunCase> in_either_precision() {
  return {
      without_transfers(flow("Heat", R"(
          variable flux equal 40*sin(30*time)
          fix source all heat 1 30 region hot
          fix drain all heat 3 -20 region cold
          fix waves odd heat 2 v_flux)",
                             "f_source f_drain f_waves")),
      without_transfers(flow("Ehex", R"(
          fix source all ehex 1 300 region hot
          fix drain odd ehex 2 -30 region cold
          fix plain even ehex 3 20 hex)",
                             "f_source f_drain f_plain", small_melt() + kTilt)),
  };
}

// In mixed precision a near tie could pick another atom.
std::vector<RunCase> in_double_alone() {
  return {
      without_transfers(flow("Swaps", R"(
          fix energy all thermal/conductivity 2 z 4
          fix many odd thermal/conductivity 5 x 6 swap 3
          fix momentum all viscosity 1 x y 6
          fix aimed even viscosity 5 z x 4 swap 2 vtarget 0.7)",
                             "f_energy f_many f_momentum f_aimed", small_melt() + kOwnMasses)),
      flow("MoreSwapsThanAtoms", R"(
          group none empty
          fix energy all thermal/conductivity 10 x 4 swap 50
          fix momentum odd viscosity 10 y z 4 swap 40
          fix idle none viscosity 10 x z 4)",
           "f_energy f_momentum f_idle"),
      flow("FluxOfEachAtom", R"(
          variable each atom 30*sin(x)+10*vy+step
          fix source all heat 1 v_each region hot
          fix early all print 5 '$(f_source)' file output/early screen no
          fix waves odd heat 1 v_each)",
           "f_source f_waves", small_melt(), "thermo 3\nrun 22"),
      flow("Ties", R"(
          pair_coeff * * 0 1
          velocity odd set 0.02 0 0 units box
          velocity even set -0.01 0 0 units box
          fix energy all thermal/conductivity 2 z 4
          fix momentum all viscosity 1 x y 4
          fix resting all viscosity 2 z x 4)",
           "f_energy f_momentum", small_melt(), "run 3"),
      flow("SwapsInChangingTiltedBox", R"(
          fix grow all deform 1 x erate 0.3 y erate -0.2
          fix energy all thermal/conductivity 2 x 4 swap 2
          fix momentum all viscosity 2 x y 4)",
           "f_energy f_momentum", small_melt() + kTilt),
      flow("Disks", R"(
          fix source all heat 1 20 region hot
          fix drain all ehex 1 -10 region cold
          fix energy all thermal/conductivity 5 x 6
          fix momentum all viscosity 5 x y 4)",
           "f_source f_drain f_energy f_momentum", disks()),
      flow("BehindFixOfHost", R"(
          fix early all print 4 '$(f_source) $(f_exchange) $(temp)' file output/early screen no
          fix source all heat 2 30 region hot
          fix exchange all ehex 6 -20 region cold
          fix energy all thermal/conductivity 2 z 4)",
           "f_source f_exchange f_energy", small_melt(),
           "thermo 2\nrun 13\nrun 8 pre no\ntimestep 0.003\nrun 9"),
  };
}

INSTANTIATE_TEST_SUITE_P(HeatFlow, Trajectory, in_both_precisions(in_either_precision()), run_name);
INSTANTIATE_TEST_SUITE_P(FlowOptions, Trajectory, in_double(in_double_alone()), run_name);

const OneRankOnly kOwnFluxes("*/FluxOfEachAtom_*", "on several the CPU does not keep the momentum");

using FlowFix = DeviceTest;

TEST_F(FlowFix, FluxOfEachAtomKeepsTheMomentum) {
  Simulation gpu(resident_arguments(Precision::kDouble));
  gpu.execute(small_melt() + R"(
      velocity all zero linear
      variable each atom 300*(1+vx)
      fix source all heat 1 v_each
      run 10)");
  EXPECT_NEAR(lammps_eval(gpu.lammps(), "vcm(all,x)"), 0, 1e-13);
  EXPECT_GT(lammps_eval(gpu.lammps(), "f_source"), 1);
}

TEST_F(FlowFix, GivesTheErrorsOfTheCpu) {
  const std::pair<const char*, const char*> faults[] = {
      {"heat 3 -1e6", "Fix heat kinetic energy went negative"},
      {"heat 3 v_sink", "Fix heat kinetic energy of an atom went negative"},
      {"heat 3 1 region void", "Fix heat group has no atoms"},
      {"ehex 3 -1e6", "Fix ehex kinetic energy went negative"},
      {"ehex 3 1e9", "Fix ehex kinetic energy rescaling too large"},
      {"ehex 3 1 region void", "Fix ehex error mass of region is close to zero"}};
  for (const auto& [fix, message] : faults) {
    const std::string script =
        small_melt() +
        "variable sink atom -1e6\nregion void sphere 90 0 0 1 units box\nfix bad all " + fix +
        "\nrun 10";
    EXPECT_THAT(Simulation().error_from(script), HasSubstr(message));
    EXPECT_THAT(Simulation(resident_arguments(Precision::kMixed)).error_from(script),
                AllOf(HasSubstr(message), HasSubstr("at step 3, in fix bad")));
  }
}

}  // namespace
}  // namespace tessera::test
