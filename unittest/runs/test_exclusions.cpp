// Which pairs interact: special bonds, neigh_modify, newton, and the schedule of rebuilds.

#include "unittest/runs/whole_run.h"
#include "unittest/support/one_rank_only.h"
#include "unittest/support/systems.h"

namespace tessera::test {
namespace {

const char* const kTwoGroups = R"(
    group low id <= 90
    group odd id 1:1000:2)";

// LAMMPS never clears the forces of atoms outside the included group.
const char* const kRestOutsideGroup = R"(
    group even subtract all odd
    fix rest even setforce 0 0 0)";

// Without kspace, a pair of weight zero is left out of the list altogether.
const char* const kCutCoulomb = R"(
    kspace_style none
    pair_style lj/charmm/coul/charmm 5.5 6.5
    pair_coeff * * 0.1 2.0)";

std::vector<RunCase> cases() {
  return {
      {"FractionalWeights", {chains(), "run 20"}},
      {"FractionalWeightsCutCoulomb", {chains(), kCutCoulomb, "run 20"}},
      {"ZeroWeights", {chains(), "special_bonds lj/coul 0 0 0", "run 10"}},
      {"ZeroWeightsCutCoulomb", {chains(), kCutCoulomb, "special_bonds lj/coul 0 0 0", "run 10"}},
      {"UnitWeights", {chains(), "special_bonds lj/coul 1 1 1", "run 10"}},
      {"FeneWeights", {chains(), kCutCoulomb, "special_bonds fene", "run 10"}},
      {"AmberWeights", {chains(), "special_bonds amber", "run 10"}},
      {"OppositeWeights", {chains(), "special_bonds lj 0 1 0 coul 1 0 1", "run 10"}},
      {"WeightsChangeBetweenRuns",
       {chains(), "run 0", "special_bonds lj/coul 0 0.5 1", "run 0",
        "special_bonds lj/coul 0.2 0 0", "run 5"}},
      {"MoleculeTemplate", {template_chains(), "run 20"}},
      {"HashedAtomMap", {"atom_modify map hash", chains(), "run 10"}},
      {"NoAtomIds", {"atom_modify id no", melt(), "run 10"}},
      {"GapsInAtomIds",
       {chains(), "group gone molecule 1:40:3", "delete_atoms group gone compress no", "run 10"}},
      {"HostSortsAtoms", {"atom_modify sort 2 2.0", chains(), "neighbor 0.1 bin", "run 20"}},
      {"ExcludeTypes", {melt(), "neigh_modify exclude type 1 2 exclude type 2 2", "run 20"}},
      {"ExcludeGroups", {melt(), kTwoGroups, "neigh_modify exclude group low odd", "run 20"}},
      {"ExcludeSeveralGroups",
       {melt(), kTwoGroups, "neigh_modify exclude group low low exclude group odd odd", "run 20"}},
      {"ExcludeWithinMolecules",
       {chains(), kTwoGroups, "neigh_modify exclude molecule/intra low", "run 10"}},
      {"ExcludeBetweenMolecules",
       {chains(), kTwoGroups, "neigh_modify exclude molecule/inter odd", "run 10"}},
      {"ExcludeInSmallBox", {chains(1, 2, 2), "neigh_modify exclude molecule/intra all", "run 10"}},
      {"ExcludedAtomsCoincide",
       {melt(), "set atom 1*2 x 0.5 y 0.5 z 0.5", "group twins id 1 2",
        "neigh_modify exclude group twins twins", "run 0"}},
      {"ExclusionsChangeBetweenRuns",
       {melt(), "run 0", "neigh_modify exclude type 1 2", "run 0", "neigh_modify exclude none",
        "run 5"}},
      {"IncludeGroup",
       {"atom_modify first odd", melt(), kTwoGroups, "neigh_modify include odd", kRestOutsideGroup,
        "run 20"}},
      {"NewtonOff", {"newton off", chains(), "run 20"}},
      {"NewtonOffForPairs", {"newton off on", chains(), "run 10"}},
      {"NewtonOffForBonds", {"newton on off", chains(), "run 10"}},
      {"NewtonOffSmallBox", {"newton off", chains(1, 2, 2), kEveryStep, "run 10"}},
      {"NoSkin", {melt(), "neighbor 0 bin", "run 10"}},
      {"WideSkin", {melt(), "neighbor 1.5 bin", "run 60"}},
      {"FixedSchedule", {melt(), "neighbor 0.8 bin", "neigh_modify every 10 check no", "run 30"}},
  };
}

const OneRankOnly kNoIds("Exclusions/*/NoAtomIds_*", "atoms that change rank cannot be paired up");

INSTANTIATE_TEST_SUITE_P(Exclusions, WholeRun, in_both_precisions(on_both_layouts(cases())),
                         run_name);

}  // namespace
}  // namespace tessera::test
