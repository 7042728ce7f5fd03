// Commands and fixes that call the force styles themselves, or change the system under them.

#include "library.h"
#include "unittest/runs/whole_run.h"
#include "unittest/support/lammps_versions.h"
#include "unittest/support/one_rank_only.h"
#include "unittest/support/ranks.h"
#include "unittest/support/systems.h"

namespace tessera::test {
namespace {

const char* const kTwoFrames = R"(
    write_dump all custom frames.dump id x y z modify format float %.17g
    displace_atoms all random 0.3 0.3 0.3 51 units box
    change_box all x scale 1.03 remap
    reset_timestep 10
    write_dump all custom frames.dump id x y z modify format float %.17g append yes)";

const char* const kDeposit = R"(
    change_box all z delta -1 5
    region above block EDGE EDGE EDGE EDGE 4.5 7
    fix rain all deposit 30 2 1 52 region above near 1.0 vz -2 -1)";

// The CPU keeps a pair's overall cutoff, whatever its Coulomb part gets.
RunCase adapted_cutoff(const std::string& name, const std::string& style,
                       const std::string& coefficients) {
  return {name,
          {salt(2, 2, 2),
           "kspace_style none\npair_style " + style + " 5\npair_coeff * * " + coefficients,
           "variable reach equal ramp(3,7)\nfix move all adapt 1 pair " + style +
               " cut_coul * * v_reach",
           "thermo 1", "run 4"},
          "cut_coul"};
}

std::vector<RunCase> cases() {
  return {
      {"MinimizeCg", {melt(), "pair_modify shift yes", "minimize 0 0 5 100"}},
      {"MinimizeFire", {melt(), "min_style fire", "minimize 0 0 20 100"}},
      {"MinimizeWithPppm", {water(4, 4, 4), "min_style sd", "minimize 0 0 4 100", "run 5"}},
      {"MinimizeBox",
       {melt(), "pair_modify shift yes", "fix relax all box/relax aniso 1.0 vmax 0.002",
        "minimize 0 0 5 100"}},
      {"Respa", {chains(), "run_style respa 3 2 2 bond 1 pair 2 kspace 3", "run 5"}, "respa"},
      {"RespaThenVerlet",
       {chains(), "run_style respa 2 2 bond 1 pair 2 kspace 2", "run 3", "run_style verlet",
        "run 3"},
       "respa"},
      // For the wider box rerun would choose another grid of ranks, which PPPM does not learn of.
      {"Rerun",
       {"processors 1 1 *", salt(), kTwoFrames, "rerun frames.dump first 0 last 0 dump x y z",
        "rerun frames.dump dump x y z"}},
      {"AdaptPair",
       {melt(), "variable size equal ramp(1.0,0.9)",
        "fix grow all adapt 1 pair lj/cut sigma 1 * v_size", "run 15"}},
      {"AdaptHybrid",
       {melt(), "pair_style hybrid/overlay lj/cut 2.5 morse/opt 2.0",
        "pair_coeff * * lj/cut 1.0 1.0", "pair_coeff * * morse/opt 0.2 4.0 1.1",
        "variable depth equal ramp(1.0,0.3)",
        "fix fade all adapt 2 pair lj/cut epsilon * * v_depth reset yes", "run 10", "unfix fade",
        "run 0"},
       "pair_style hybrid"},
      {"AdaptCharges",
       {salt(), "group cations type 1", "variable charge equal ramp(1.0,0.8)",
        "fix fade cations adapt 1 atom charge v_charge", "run 10"}},
      {"AdaptCoulombScale",
       {chains(), "pair_style coul/long 6.5", "pair_coeff * *", "pair_modify table 0",
        "variable scale equal ramp(1.0,0.5)",
        "fix fade all adapt 1 pair coul/long scale * * v_scale kspace v_scale", "run 10"}},
      {"FreeEnergyPerturbation",
       {salt(), "variable step equal 0.05",
        "compute change all fep 2000 pair lj/cut/coul/long epsilon 1 * v_step atom charge 1 v_step",
        "variable probe equal c_change[1]", "thermo 2", "run 6"}},
      adapted_cutoff("AdaptCoulombCutoff", "lj/cut/coul/cut", "0.1 2.4"),
      adapted_cutoff("AdaptOnlyCutoff", "coul/cut", ""),
      {"SwapTypes",
       {melt(4, 4, 4), "fix swap all atom/swap 3 3 53 5.0 types 1 2",
        "variable probe_accepted equal f_swap[2]", "run 10"},
       on_several_ranks("atom/swap")},
      {"SwapCharges",
       {salt(2, 2, 2), "fix swap all atom/swap 3 3 54 1e6 types 1 2 ke no",
        "variable probe_accepted equal f_swap[2]", "timestep 0.2", "run 7"},
       "atom/swap"},
      {"GrandCanonical",
       {melt(3, 3, 3), "pair_coeff * * 1.0 0.7",
        "fix exchange all gcmc 2 4 2 1 57 2.0 -1.0 0.3 full_energy",
        "variable probe_atoms equal atoms", "run 8"},
       on_several_ranks("gcmc")},
      {"GrandCanonicalWithoutFullEnergy",
       {melt(3, 3, 3), "pair_coeff * * 1.0 0.7", "fix exchange all gcmc 2 4 2 1 58 2.0 -1.0 0.3",
        "variable probe_atoms equal atoms", "run 8"},
       on_several_ranks("gcmc")},
      {"NumericalForces",
       {"atom_modify map yes", melt(2, 2, 2), "pair_modify shift yes",
        "fix check all numdiff 2 0.05", "compute sum all reduce sumsq f_check[1] f_check[2]",
        "variable probe equal sqrt(c_sum[1]+c_sum[2])", "run 2"},
       "numdiff"},
      {"ComputeOverPairs",
       {chains(), "compute pairs all pair/local eng",
        "compute sum all reduce sum c_pairs inputs local", "variable probe equal c_sum", "run 5"}},
      {"Deposit", {"boundary p p f", melt(4, 4, 4), kDeposit, "run 35"}},
      {"DepositIntoEmptyBox",
       {"boundary p p f", melt(4, 4, 4), "delete_atoms group all", kDeposit, "run 35"}},
      {"Evaporate", {melt(), "fix dry all evaporate 3 20 cells 55", "run 15"}},
      {"BreakBonds",
       {chains(), "fix snap all bond/break 2 1 1.65", "variable probe_broken equal f_snap[2]",
        "run 10"},
       on_several_ranks("bond/break")},
      {"HostFixesReadForces",
       {melt(), "group floor id <= 100", "fix hold floor setforce 0 NULL 0",
        "fix even all aveforce NULL 0.1 NULL", "fix bath all langevin 0 0 1 56",
        "fix keep all store/force",
        "variable probe equal sqrt(f_hold[1]^2+f_hold[2]^2+f_hold[3]^2)", "run 20"},
       "store/force"},
      {"RigidBodies", {water(4, 4, 4), "unfix md", "fix md all rigid/small molecule", "run 10"}},
      {"ComputeWithOwnList",
       {melt(), "compute near all coord/atom cutoff 1.5", "compute sum all reduce sum c_near",
        "variable probe equal c_sum", "run 20"}},
      {"EditCoefficients", {melt(), "run 5", "pair_coeff 1 2 0.4 0.8 3.2", "run 5"}},
      {"EditStyle",
       {chains(), "run 3", "kspace_style none", "pair_style lj/cut 5.0", "pair_coeff * * 0.1 2.0",
        "run 3", "pair_style coul/long 7.0", "pair_coeff * *", "pair_modify table 0",
        "kspace_style pppm 1e-3", "run 3"}},
      {"EditAtoms",
       {salt(), "run 0", "set atom 1*20 type 2", "set atom 30*40 charge 0.5", "run 0",
        "displace_atoms all move 7 3 -5 units box", "run 0", "group gone id 50:90",
        "delete_atoms group gone", "run 3"}},
      {"EditBonds",
       {chains(), "run 0", "group cut molecule 1:20", "delete_bonds cut bond 1 remove special",
        "run 5"}},
      {"Replicate", {chains(2, 2, 2), "run 0", "replicate 2 2 2", "run 5"}},
      {"EditBox",
       {melt(), "run 0", "change_box all x scale 1.2 remap", "run 0",
        "change_box all triclinic xy final 1 remap", "run 0", "change_box all boundary p p s",
        kEveryStep, "run 5"}},
      {"ContinueWithoutSetup", {salt(), "run 4 post no", "run 4 pre no post no", "run 4 pre no"}},
      {"SameStepTwice", {melt(), "run 3", "reset_timestep 0", "run 3"}},
      {"Clear", {salt(), "run 0", "clear", melt(), "run 0", "clear", chains(), "run 5"}},
      {"Restart",
       {water(4, 4, 4), "write_restart water.restart", "clear", "read_restart water.restart",
        "kspace_style pppm 1e-4", "neigh_modify every 1 delay 0 check yes", "fix md all nve",
        "run 5"}},
  };
}

const OnlyInLammpsOf kById(2026, "Workflows/*/GrandCanonical*", "fix gcmc's picks by ID");
INSTANTIATE_TEST_SUITE_P(Workflows, WholeRun, in_both_precisions(cases()), run_name);

// At a minimum there are no forces left to compare, so this is no WholeRun.
class Minimization : public DeviceTest, public testing::WithParamInterface<Precision> {};

TEST_P(Minimization, ReachesTheCpuMinimum) {
  const std::string script = melt(3, 3, 3) + R"(
      change_box all x scale 0.92 y scale 0.92 z scale 0.92 remap
      pair_modify shift yes
      minimize 0 1e-2 200 1000)";
  Simulation cpu;
  Simulation gpu(gpu_arguments(GetParam()));
  cpu.execute(script);
  gpu.execute(script);
  if (GetParam() == Precision::kDouble) {
    EXPECT_LT(lammps_get_thermo(gpu.lammps(), "fnorm"), 1e-2);
  }
  EXPECT_NEAR(lammps_get_thermo(gpu.lammps(), "pe"), lammps_get_thermo(cpu.lammps(), "pe"), 1e-5);
}

INSTANTIATE_TEST_SUITE_P(Workflows, Minimization, both_precisions(), [](const auto& info) {
  return "Crystal_" + testing::PrintToString(info.param);
});

const OneRankOnly kEvaporate("Workflows/*/Evaporate_*",
                             "it picks atoms by their place in the arrays");

}  // namespace
}  // namespace tessera::test
