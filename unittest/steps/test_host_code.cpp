// Fixes and force styles without a device form run on the host, inside a resident step.

#include <gmock/gmock.h>

#include "unittest/steps/trajectory.h"
#include "unittest/steps/without_suffix.h"
#include "unittest/support/ranks.h"

namespace tessera::test {
namespace {

using testing::HasSubstr, testing::Not;

const char* const kBarostat = "unfix md\nfix md all npt temp 2 2 0.2 iso 4 4 1\n";
const char* const kFew = "atom_modify map array\n";
const char* const kFewGroups = "group near id 1:6\ngroup far id 80:84\n";

// A process can have only one.
const char* const kOneColvars = "unfix pull";

std::string run(const std::string& columns = "") { return thermo_output(columns) + "run 40"; }
std::string run_with_dump(const std::string& columns = "", const std::string& per_atom = "") {
  return full_output(columns, per_atom) + "run 30\nrun 20 pre no";
}

// Each case must name the same command in the log, and be resident.
std::vector<RunCase> on_host(const std::string& command, std::vector<RunCase> cases) {
  for (RunCase& run_case : cases) run_case.obstacle = "on the host: " + command;
  return cases;
}

RunCase moving_few_atoms(RunCase run_case) {
  run_case.check = [](const Simulation& simulation) {
    EXPECT_THAT(simulation.log(), Not(HasSubstr("came to the host")));
  };
  return run_case;
}

std::string colvars(const std::string& total_force) {
  const std::string file = "total_force_" + total_force + ".colvars";
  write_shared_file(
      file, "colvarsTrajFrequency 0\ncolvar {\nname d\noutputTotalForce " + total_force + R"(
      distance {
        group1 { atomNumbers 1 2 3 }
        group2 { atomNumbers 70 71 }
      }
    }
    harmonic {
      colvars d
      centers 1.0
      forceConstant 20
    })");
  return "fix pull all colvars " + file + " output pull\n";
}

std::vector<RunCase> few_atoms() {
  return {
      moving_few_atoms(
          {"Colvars", {kFew, small_melt(), colvars("off"), run("f_pull"), kOneColvars}}),
      moving_few_atoms({"ColvarsWithTotalForce",
                        {kFew, small_melt(), colvars("on"), run("f_pull"), kOneColvars}}),
      moving_few_atoms(
          {"SteeredBetweenDeviceFixes",
           {small_melt(), kFewGroups, "fix before near setforce 0 NULL NULL",
            "fix pull near smd cvel 20 0.5 couple far 1 1 1 0.5",
            "fix after far aveforce NULL 0 NULL", run("f_pull[1] f_before[1] f_after[2]")}}),
      moving_few_atoms(
          {"GyrationUnderBarostat",
           {small_melt(), kFewGroups, kBarostat, "fix pull near spring/rg 50 1.5", run("f_pull")}}),
      {"SteeredLargeGroupWithVirial",
       {small_melt(), kTwoGroups, "fix pull odd smd cfor 30 tether 9 NULL NULL 0",
        // A barostat that came first would read the fix's virial before LAMMPS has set it.
        "fix_modify pull virial yes", kBarostat, run("f_pull[1]")}},
      {"Restrain",
       {"newton on off", ethanol(), "fix pull all restrain dihedral 3 1 2 4 5 9 20 bond 1 10 2 2 3",
        "fix_modify pull energy yes", run_with_dump("f_pull")}},
  };
}

std::vector<RunCase> any_hook() {
  return {
      {"HostIntegratorBesideDeviceOne",
       {small_melt(), kTwoGroups, "unfix md\nfix md odd nvt temp 2 2 0.2",
        "fix other even nvt temp 3 3 0.2 tchain 20", run_with_dump("f_md")}},
      {"HostBarostat",
       {small_melt(), "unfix md\nfix md all npt temp 2 2 0.2 aniso 4 4 1 tchain 20",
        "fix drag all viscous 0.1", run_with_dump("f_md")}},
      {"HostBarostatOverShakeAndMesh",
       {water(3, 3, 3), "unfix md\nfix rigid all shake 1e-12 200 0 b 1 a 1",
        "fix md all npt temp 300 300 50 iso 1 1 500 pchain 20", run("f_md")}},
      {"EnergiesOfConstrainedAtomsOnOtherRanks",
       {water(3, 3, 3), "fix rigid all shake 1e-12 200 0 b 1 a 1\nfix kept all store/force",
        "compute e all pe/atom\ncompute squares all reduce sumsq c_e", run("c_squares"),
        "displace_atoms all move 1.4 1.4 1.4 units box\nrun 2"}},
      {"StoredForcesAndPerAtomTallies",
       {small_melt(), kTwoGroups, "fix before odd addforce 1 0 0", "fix kept all store/force",
        "fix after even setforce 0 NULL 0", "compute e all pe/atom",
        "compute s all stress/atom NULL", run_with_dump("", "f_kept[1] c_e c_s[4]")}},
      {"ReadsTheStepsEnergy",
       {small_melt(), kTwoGroups, "variable turn equal pe*press/100",
        "fix spin odd addtorque 0 0 v_turn", "variable seen equal pe+press", run("v_seen")}},
      {"EvaluatesForcesItself",
       {kFew, melt(3, 2, 2), kBarostat, "fix slope all numdiff 10 1e-5",
        "compute worst all reduce max f_slope[1]", run("c_worst")}},
  };
}

std::vector<RunCase> between_steps() {
  return {
      {"ChangesCharges",
       {salt(2, 2, 2), "kspace_style none\npair_style lj/cut/coul/cut 5\npair_coeff * * 0.1 2.5",
        kEveryStep, "variable q atom q*0.999", "fix fade all set 5 0 atom * charge v_q",
        run_with_dump("", "q")}},
  };
}

std::vector<RunCase> cpu_styles() {
  const std::string overlay = R"(
      pair_style hybrid/overlay lj/cut 2.5 morse/opt 2.0
      pair_coeff * * lj/cut 1 1
      pair_coeff 1 2 morse/opt 0.2 4.0 1.1
      )";
  const std::string per_atom = "compute e all pe/atom\ncompute s all stress/atom NULL virial\n";
  return {
      {"SubStyle", {small_melt(), overlay, per_atom, run_with_dump("evdwl", "c_e c_s[4]")}},
      {"KspaceInAnOffloadedStepAfterADeformation",
       {salt(2, 2, 2), "kspace_style pppm/stagger 1e-4\nfix stretch all deform 1 x erate 1e-3",
        "group nobody empty\nregion dry sphere 1 1 1 1\nfix dry nobody evaporate 10 1 dry 5",
        run("elong")}},
      {"DifferencesBetweenOutputs",
       {small_melt(), "variable field equal step/100\nfix push all addforce v_field 0 0",
        "group nobody empty\nregion dry sphere 1 1 1 1\nfix dry nobody evaporate 12 1 dry 5",
        "fix differences all numdiff/virial 3 1e-4", run("evdwl")}},
      // The CPU gets this right only since it builds the list on step 8, and keeps it for step 10.
      {"OccasionalListAfterNewBins",
       {small_melt(), overlay, kBarostat, "neigh_modify every 7 delay 0 check no",
        "compute order all hexorder/atom cutoff 1.6 nnn 4",
        "compute mean all reduce ave c_order[1]",
        thermo_output("c_mean") + "\nthermo 4\nrun 10\nneighbor 0.9 bin\nrun 10"}},
      {"SubStyleUnderBarostat", {small_melt(), overlay, kBarostat, run("f_md")}},
      {"SubStyleWithSampledEnergies",
       {small_melt(), overlay, per_atom, "compute total all reduce sum c_e c_s[1]",
        run("c_total[1] c_total[2]")}},
      {"BondsWithoutNewton",
       {"newton off", chains(),
        without_suffix("bond_style harmonic/shift/cut\nbond_coeff * 50 1.4 2.2"), per_atom,
        run_with_dump("ebond", "c_e")}},
      {"MeshUnderBarostat",
       {salt(2, 2, 2), "kspace_style pppm/stagger 1e-4",
        "unfix md\nfix md all npt temp 1500 1500 100 iso 1 1 1000", run("elong")}},
  };
}

INSTANTIATE_TEST_SUITE_P(FewAtoms, Trajectory, in_both_precisions(on_host("fix pull", few_atoms())),
                         run_name);
INSTANTIATE_TEST_SUITE_P(AnyHook, Trajectory, in_double(on_host("fix ", any_hook())), run_name);
INSTANTIATE_TEST_SUITE_P(BetweenSteps, Trajectory, in_double(between_steps()), run_name);
INSTANTIATE_TEST_SUITE_P(CpuStyles, Trajectory, in_both_precisions(on_host("", cpu_styles())),
                         run_name);

}  // namespace
}  // namespace tessera::test
