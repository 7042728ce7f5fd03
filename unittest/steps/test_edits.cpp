// Whatever a script changes between runs is picked up.

#include "unittest/steps/trajectory.h"
#include "unittest/support/one_rank_only.h"
#include "unittest/support/ranks.h"

namespace tessera::test {
namespace {

const char* const kBarostat = "unfix md\nfix md all npt temp 2 3 0.2 aniso 4 2 1";

RunCase edited(const std::string& name, const std::string& system, const std::string& edit,
               const std::string& second_run = "run 50") {
  return {name, {system, kTwoGroups, full_output(), "run 50", edit, second_run}};
}

std::vector<RunCase> cases() {
  const std::string melt = small_melt();
  const std::string rigid = ethanol() + kShakeEthanol;
  const std::string no_setup = "run 50 pre no";
  // New IDs follow the order of the atoms on the ranks, which depends on when they have migrated.
  const std::string same_ids = rank_count() > 1 ? " compress no" : "";
  return {
      edited("SetType", melt, "set group odd type 2"),
      edited("SetCharge", ethanol(), "set type 1 charge 0.2"),
      // The flags are absolute, so both runs must first have wrapped the same atoms.
      edited("SetImage", melt + "fix add all addforce 1 0 0\nfix_modify add energy yes\n",
             "run 0\nset group odd image 2 -1 NULL"),
      edited("Mass", melt, "mass 2 4.0"),
      edited("Velocity", melt, "velocity odd create 3.0 71 loop all"),
      edited("VelocityWithoutSetup", melt, "velocity odd scale 0.5", no_setup),
      edited("PairCoeff", melt, "pair_coeff 1 2 0.5 0.9 3.0"),
      edited("BondCoeff", ethanol(),
             "bond_coeff 1 150 1.6\nangle_coeff 2 30 100 0 0\ndihedral_coeff 1 0.4 2 0 0.2"),
      edited("BondCoeffUnderShake", rigid, "bond_coeff 2 320 1.1"),
      edited("BondStyle", ethanol(),
             "improper_style none\nangle_style harmonic\nangle_coeff * 45 109.5"),
      edited("TimeStep", melt + kBarostat, "timestep 0.002"),
      edited("Unfix", melt + "fix hold all setforce 0 NULL NULL\n", "unfix hold"),
      edited("NewFix", melt, kBarostat),
      edited("ReplacedFix", melt + kBarostat, "fix md all npt temp 1 1 0.2 iso 1 1 1"),
      edited("GroupGrows", melt + "group held id < 20\nfix hold held setforce 0 0 0\n",
             "group held id > 100"),
      edited("ChangeBox", melt, "change_box all x scale 1.1 z scale 0.98 remap"),
      edited("ChangeBoundary", melt, "change_box all z delta -1 1 boundary p p s"),
      edited("DisplaceAtoms", rigid, "displace_atoms all move 9 -20 3 units box"),
      edited("DeleteAtoms", melt + kBarostat, "delete_atoms group odd" + same_ids),
      edited("DeleteOverlap", melt + kFixedSchedule,
             "delete_atoms overlap 1.0 odd even compress no"),
      edited("DeleteMolecules", ethanol(),
             "group gone id 13:36\ndelete_atoms group gone compress no"),
      edited("CreateAtoms", melt,
             "create_atoms 2 random 30 72 NULL overlap 0.85 maxtry 200 units box"),
      edited("DeleteBonds", ethanol(),
             "delete_bonds all dihedral 1\ndelete_bonds all angle 2 remove"),
      edited("ResetTimestep", melt + kBarostat, "undump atoms\nreset_timestep 7"),
      edited("ResetTimestepPastFourBillion", melt + kBarostat,
             "undump atoms\nreset_timestep 4294967290"),
      edited("WriteDataWithoutSetup", rigid, "write_data edited.data", no_setup),
      edited("WriteRestartWithoutSetup", melt + kBarostat, "write_restart edited.restart",
             no_setup),
      edited("MinimizeBetween", melt, "minimize 0 0 3 10"),
      {"OffloadBetween",
       {melt, full_output(), "run 30", "fix pull all spring/rg 1 3", "run 30", "unfix pull",
        "run 40"},
       "spring/rg"},
      {"RunEvery",
       {melt, kTwoGroups, full_output(), "run 100 every 15 \"velocity odd scale 1.0\""}},
      {"RunEveryWithoutSetup",
       {melt, kBarostat, full_output(),
        "run 100 pre no post no every 15 \"velocity all scale 1.0\"", "run 0"}},
      {"RampOverSeveralRuns",
       {melt, kBarostat, full_output("f_md"), "run 40 start 0 stop 100",
        "run 30 start 0 stop 100 pre no", "run 100 upto start 0 stop 100"}},
      {"OneArrayAtATime",
       {"atom_modify map hash", melt, full_output(), "run 7", "run 4 pre no post no",
        "velocity all scale 1.5", "run 4 pre no post no", "set atom 5 image 2 0 -1",
        "run 4 pre no post no", "variable nudged atom x+1e-3*(id==9)", "set atom * x v_nudged",
        "run 31 pre no post no"}},
      {"SingleSteps", {rigid, thermo_output(), "run 1", "run 12 pre no post no every 1 NULL"}},
  };
}

const OneRankOnly kWriters("Edits/*/Write*WithoutSetup_*",
                           "the CPU moves atoms to other ranks without their forces");

INSTANTIATE_TEST_SUITE_P(Edits, Trajectory, in_double(on_both_layouts(cases())), run_name);

}  // namespace
}  // namespace tessera::test
