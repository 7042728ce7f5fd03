// What needs a CPU pair style gets it, and the log says so. Hybrids with such a sub-style keep the
// pressure that LAMMPS sums from all forces.

#include <gmock/gmock.h>

#include "unittest/faults/kinds.h"
#include "unittest/steps/trajectory.h"
#include "unittest/support/lammps_versions.h"

namespace tessera::test {
namespace {

const char* const kColloids = R"(
    atom_style sphere 1
    lattice sc 0.3
    region cells block 0 4 0 4 0 4
    create_box 1 cells
    create_atoms 1 box
    set group all diameter 1
    displace_atoms all random 0.08 0.08 0.08 27
    velocity all create 1 808 loop geom
    fix md all nve
)";

const char* const kRodsAndPoints = R"(
    dimension 2
    atom_style line
    lattice sq 0.25
    region cells block 0 8 0 8 -0.25 0.25
    create_box 2 cells
    create_atoms 1 box
    group rods id 1:64:3
    set group all type 2
    set group rods type 1 length 1.2 theta 0.4
    set group all mass 1
    displace_atoms all random 0.05 0.05 0 27
    fix md all nve
    pair_style hybrid line/lj 3.5 lj/cut 2.5
    pair_coeff 1 1 line/lj 0.4 0.4 1.0 0.8 2.0
    pair_coeff 1 2 line/lj 0.4 0.0 1.0 1.0 2.0
    pair_coeff 2 2 lj/cut 1.0 1.0)";

// At a temperature of zero DPD has no noise.
const char* const kShearedDpdGroup = R"(
    change_box all triclinic
    comm_modify vel yes
    pair_style dpd 0 1.6 67
    pair_coeff * * 25 0
    group fluid type 1
    fix shear fluid deform 1 xy erate 0.2 remap v)";

RunCase on_cpu(const std::string& name, std::vector<std::string> script, const std::string& reason,
               const std::string& columns = "") {
  script.insert(script.end(), {thermo_output(columns), "thermo 2\nrun 4"});
  return {name, script, "on the CPU for " + reason};
}

std::vector<RunCase> cases() {
  const std::string steps = thermo_output() + "thermo 2\nrun 4";
  return {
      on_cpu("RespaInnerOuter", {small_melt(), "run_style respa 2 2 inner 1 1.3 1.6 outer 2"},
             "rRESPA"),
      on_cpu("Tally", {small_melt(), kTwoGroups, "compute between odd pe/tally even"},
             "compute between pe/tally", "c_between"),
      on_cpu("TallyOfOneSubStyle", {small_melt(), kTwoGroups, R"(
                  pair_style hybrid/overlay lj/cut 2.5 morse 2.0
                  pair_coeff * * lj/cut 1 1
                  pair_coeff * * morse 0.5 2 1
                  pair_modify pair morse compute/tally no
                  compute between odd force/tally even)"},
             "compute between force/tally", "c_between"),
      on_cpu("GaussianWells",
             {small_melt(), "pair_style gauss 2.5\npair_coeff * * 1 0.3\ncompute n all pair gauss"},
             "compute n pair", "c_n c_n[1]"),
      on_cpu("GrowingColloids",
             {kColloids, "pair_style yukawa/colloid 3 2.8\npair_coeff * * 20",
              "variable size equal ramp(1.0,1.2)\nfix grow all adapt 1 atom diameter v_size"},
             "the radii"),
      // Their energy is infinite.
      {"UnscreenedColloids",
       {kColloids, "pair_style yukawa/colloid 0 2.8\npair_coeff * * 20",
        "thermo_style custom step temp press\nthermo_modify format float %.17g\nrun 4"},
       "on the CPU for a kappa of zero"},
      on_cpu("AdaptedCutoff",
             {salt(2, 2, 2), "variable reach equal ramp(7,6)",
              "fix shorten all adapt 1 pair lj/cut/coul/long cut_coul * * v_reach"},
             "an adapted cut_coul"),
      on_cpu("DpdInAShearedGroup", {small_melt(), kShearedDpdGroup}, "fix deform"),
      {"PerAtomFactor",
       {small_melt(), R"(
                  variable weight atom 0.3*type
                  pair_style hybrid/scaled v_weight lj/cut 2.5 0.5 morse 2.5
                  pair_coeff * * lj/cut 1 1
                  pair_coeff * * morse 1 4 1.1)",
        thermo_output(), "thermo 2\nrun 4"},
       "hybrid/scaled with variable weight"},
      {"BackOnTheDevice",
       {small_melt(), kTwoGroups, steps, "compute between odd pe/tally even", "run 2",
        "uncompute between", "run 2"},
       "on the CPU for compute between",
       [](const Simulation& simulation) {
         const std::vector<std::string> modes = simulation.log_lines("Tessera step:");
         if (!modes.empty()) {
           EXPECT_EQ(modes.back(), modes.front());
         }
       }},
      {"RodsBesidePoints", {kRodsAndPoints, steps}, "hybrid with line/lj"},
      {"NewtonOffWithThreeBodies",
       {"if $(is_active(package,gpu)) then 'newton off'", system_of(Kind::kTersoff), steps}},
  };
}

const OnlyWithPackage kTally("TALLY", "CpuStyles/*/Tally*:CpuStyles/*/BackOnTheDevice_*");
INSTANTIATE_TEST_SUITE_P(CpuStyles, Trajectory, in_double(cases()), run_name);

using CpuStyleLog = DeviceTest;

TEST_F(CpuStyleLog, HasItsSummaryBelowTheThermoTable) {
  Simulation gpu(gpu_arguments(Precision::kDouble));
  gpu.execute(small_melt() +
              "pair_style gauss 2.5\npair_coeff * * 1 1\ncompute wells all pair gauss\nrun 5");
  const std::string log = gpu.log();
  ASSERT_NE(log.find("Tessera device time"), std::string::npos);
  EXPECT_LT(log.find("Loop time"), log.find("Tessera device time"));
  EXPECT_EQ(gpu.log_lines("runs as its CPU style").size(), 1U);
}

}  // namespace
}  // namespace tessera::test
