// Fix nphug and fix msst.

#include <gmock/gmock.h>

#include "unittest/steps/trajectory.h"
#include "unittest/support/paths.h"

namespace tessera::test {
namespace {

const char* const kTilt =
    "change_box all triclinic xy final 1.1 xz final -0.7 yz final 0.9 remap units box\n";

const char* const kHostForce = "fix pull all restrain bond 1 2 5 5 1.5\n";

const char* const kCpuPairs = R"(
    pair_style hybrid/overlay lj/cut 2.5 morse/opt 2
    pair_coeff * * lj/cut 1 1
    pair_coeff * * morse/opt 0.05 4 1.1)";

// So dense that every atom is past the end of the embedding table.
std::string crushed_copper() {
  return R"(
      units metal
      lattice fcc 2.0
      region cells block 0 3 0 3 0 3
      create_box 1 cells
      create_atoms 1 box
      displace_atoms all random 0.03 0.03 0.03 71 units box
      pair_style eam
      pair_coeff 1 1 ")" +
         (lammps_source() / "potentials/Cu_u3.eam").string() + R"("
      velocity all create 900 72 loop geom
      neigh_modify delay 0
      timestep 0.0001
      fix md all nve)";
}

std::string shocked_by(const std::string& fix) {
  return "unfix md\nfix md " + fix + full_output("econserve f_md f_md[*] lx ly lz xlo zlo xy yz");
}

std::vector<RunCase> hugoniostats() {
  const std::string nphug = "all nphug temp 1 1 0.5 ";
  return {
      {"UniaxialWithTail",
       {small_melt(), "pair_modify tail yes", shocked_by(nphug + "y 9 9 2"), "run 50"}},
      {"HydrostaticInSeveralRuns",
       {small_melt(), kTilt, shocked_by(nphug + "tri 9 9 2 drag 0.5 tchain 1 pchain 0"), "run 20",
        "run 10 pre no", "fix_modify md e0 -300 p0 1 v0 180\nrun 20"}},
      {"BesideOtherFixes",
       {small_melt(), kTwoGroups, "fix push odd addforce 0.5 0 0\nfix_modify push virial yes",
        shocked_by("odd nphug temp 1 1 0.5 iso 9 9 2"),
        "fix rest even nve\nfix cool even temp/rescale 3 1 1 0.01 0.5", "run 50"}},
      {"BesideFixOnHost",
       {"atom_modify map yes", small_melt(), kHostForce, shocked_by(nphug + "z 9 9 2"), "run 20"},
       "fix pull"},
      {"EnergyOfFix",
       {small_melt(), "fix push all addforce 0.5 0 0\nfix_modify push energy yes",
        shocked_by(nphug + "z 9 9 2"), "run 20"},
       "the energy of fix push"},
      {"EnergyOfCpuStyle",
       {small_melt(), kCpuPairs, shocked_by(nphug + "z 9 9 2"), "run 20"},
       "the energy of pair_style"},
      {"TwoDimensions", {disks(), shocked_by(nphug + "x 9 9 2"), "run 50"}},
      {"ConstrainedWater",
       {water(3, 3, 3), "fix rigid all shake 1e-12 200 0 b 1 a 1",
        shocked_by("all nphug temp 1 1 200 z 20000 20000 1000"), "run 20"}},
      {"Molecules", {ethanol(), shocked_by("all nphug temp 1 1 200 iso 500 500 1000"), "run 20"}},
      {"PastTheLargestDensity",
       {crushed_copper(), "unfix md\nfix md all nphug temp 1 1 0.01 z 3e7 3e7 1", thermo_output(),
        "run 20"}},
  };
}

std::vector<RunCase> shock_fronts() {
  return {
      {"Inviscid",
       {small_melt(), "pair_modify tail yes", shocked_by("all msst z 12 q 30"), "run 50"}},
      {"AmongTheCouplings",
       {small_melt(), shocked_by("all msst z 12 q 30"), "fix push all addforce 0.1 0 0",
        thermo_output("ecouple"), "run 10"}},
      {"ViscousInSeveralRuns",
       {small_melt(), kTilt, shocked_by("all msst x 12 q 30 mu 20 tscale 0.1"), "run 20",
        "run 10 pre no", "timestep 0.002\nrun 20"}},
      {"FromAnotherState",
       {small_melt(), shocked_by("all msst y 12 q 30 mu 5 p0 1 v0 165 e0 -300 tscale 0 beta 0.5"),
        "run 50"}},
      {"BesideOtherFixes",
       {small_melt(), kTwoGroups, shocked_by("odd msst z 12 q 30 mu 20"),
        "compute heat even temp\ncompute stress all pressure heat",
        "fix_modify md temp heat press stress",
        "fix rest even nve\nfix cool all temp/rescale 3 1 1 0.01 0.5", "run 50"}},
      // Its outputs then need the velocities on the host.
      {"WithCpuComputes",
       {small_melt(), "unfix md\nfix md all msst z 12 q 30\nsuffix off",
        "compute heat all temp\ncompute stress all pressure heat",
        "fix_modify md temp heat press stress", thermo_output("f_md[*]"), "run 30"}},
      {"RebuildsOnHost",
       {small_melt(), shocked_by("all msst z 12 q 30 mu 20"),
        "fix even all balance 7 0.9 shift z 5 1", "run 50"}},
      {"BesideHostCode",
       {"atom_modify map yes", small_melt(), kCpuPairs, kHostForce,
        shocked_by("all msst z 12 q 30 mu 20"), "run 20"},
       "fix pull"},
      {"MassPerAtom",
       {small_melt(), "fix masses all property/atom rmass ghost yes\nset group all mass 1.2",
        shocked_by("all msst z 12 q 30 mu 20"), "run 20"},
       "per-atom masses"},
      {"TwoDimensions", {disks(), shocked_by("all msst y 12 q 30 mu 20"), "run 50"}},
      {"Water", {water(3, 3, 3), shocked_by("all msst z 0.08 q 10 mu 0.01"), "run 20"}},
  };
}

INSTANTIATE_TEST_SUITE_P(Nphug, Trajectory,
                         in_both_precisions(with_cancelling_sums(hugoniostats())), run_name);
INSTANTIATE_TEST_SUITE_P(Msst, Trajectory, in_both_precisions(with_cancelling_sums(shock_fronts())),
                         run_name);

using Msst = DeviceTest;

TEST_F(Msst, StopsWhenTheBoxCollapses) {
  Simulation simulation(resident_arguments(Precision::kDouble));
  simulation.execute(small_melt() + "unfix md\nfix md all msst z 12 q 1e-7");
  EXPECT_THAT(simulation.error_from("run 5"), testing::HasSubstr("collapsed the box at step 1."));
}

}  // namespace
}  // namespace tessera::test
