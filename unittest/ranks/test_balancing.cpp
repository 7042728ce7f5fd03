// Subdomains of unequal size: comm_style tiled, balance and fix balance.

#include "atom.h"
#include "lammps.h"
#include "unittest/ranks/scenes.h"
#include "unittest/runs/whole_run.h"
#include "unittest/steps/trajectory.h"
#include "unittest/support/ranks.h"

namespace tessera::test {
namespace {

const char* const kShift = "balance 0.9 shift xyz 10 1.0";

RunCase bisected(const std::string& name, const std::vector<std::string>& script) {
  return {name, script, "", expect_bisected};
}

RunCase shifted(const std::string& name, const std::vector<std::string>& script) {
  return {name, script, "", expect_shifted_planes};
}

std::vector<RunCase> between_runs() {
  return {
      {"TiledGrid", {"comm_style tiled", small_melt(), "run 20"}},
      bisected("BisectedDroplet", {droplet(), kBisect, "run 30"}),
      bisected("BisectedMolecules", {ethanol(), kShakeEthanol, kBisect, "run 20"}),
      bisected("BisectedNewtonOff", {"newton off", ethanol(), kBisect, "run 20"}),
      bisected("BisectedMesh", {water_droplet(), kRigidWater, kBisect, "run 10"}),
      bisected("BisectedMeshAd", {salt(2, 2, 2), "kspace_modify mesh 12 15 16 gewald 0.35 diff ad",
                                  kBisect, "run 5"}),
      bisected("BisectedAndTilted", {small_melt(), kTilt, kBisect, "run 30"}),
      bisected("BisectedDisks", {disks(), kBisect, "run 30"}),
      bisected("BisectedUnderBarostat", {small_melt(), kBisect, "unfix md",
                                         "fix md all npt temp 2 2 0.5 aniso 8 8 1", "run 30"}),
      bisected("BisectedBetweenRuns", {droplet(), "run 10", kBisect, "run 10"}),
      shifted("ShiftedBetweenRuns", {droplet(), "run 10", kShift, "run 10"}),
      shifted("ShiftedMesh", {water_droplet(), "run 5", kShift, "run 5"}),
  };
}

// The last step is one of balancing.
std::string balanced_flight(const std::string& method, const std::string& columns = "") {
  return drift(200) + "fix even all balance 15 0.9 " + method + full_output(columns) + "run 60";
}

// The loads show that each balancing came on the CPU's step and saw the CPU's atoms.
RunCase shifted_in_flight(const std::string& name, const std::string& system) {
  return shifted(name, {system, balanced_flight("shift xyz 10 1.0", "f_even f_even[1]")});
}

// A cut of rcb goes through an atom, so round-off decides the loads and they cannot be compared.
RunCase bisected_in_flight(const std::string& name, const std::string& system) {
  const auto expect_even_loads = [](const Simulation& simulation) {
    expect_bisected(simulation);
    const LAMMPS_NS::Atom& atom = *simulation.lammps()->atom;
    // One atom for rounding, and one for each cut.
    EXPECT_LE(atom.nlocal, atom.natoms / rank_count() + rank_count());
  };
  return {name, {"comm_style tiled", system, balanced_flight("rcb")}, "", expect_even_loads};
}

const std::string kAtomValues = coordination_on_cpu("2.4") + R"(
    compute energy all pe/atom
    compute stress all stress/atom NULL virial
    compute rdf all rdf 10
    fix mean all ave/time 3 2 9 c_rdf[*] mode vector file output/mean format " %.17g"
    dump more all custom 13 output/more id c_energy c_stress[*] c_near
    dump_modify more sort id format float %.17g)";

std::vector<RunCase> during_runs() {
  return {
      shifted_in_flight("Shift", droplet()),
      shifted_in_flight("ShiftWithMesh", water_droplet() + kRigidWater),
      bisected_in_flight("Bisection", droplet()),
      bisected_in_flight("BisectionWithMesh", water_droplet() + kRigidWater),
      bisected_in_flight("BisectionOfMolecules", ethanol() + kShakeEthanol),
      bisected("BisectionByWeight", {"comm_style tiled", droplet(), kTwoGroups,
                                     balanced_flight("rcb weight group 1 odd 3.0")}),
      {"OnEachRebuild",
       {droplet(), drift(200), "fix even all balance 0 0.9 shift xyz 10 1.0", full_output(),
        "run 60"},
       "fix even balance",
       expect_shifted_planes},
  };
}

// Between rebuilds some atoms lie outside their subdomains.
std::vector<RunCase> values_in_mid_run() {
  return {
      {"Bricks", {small_melt(), drift(100), kAtomValues, thermo_output(), "run 60"}},
      bisected("Tiles",
               {small_melt(), kBisect, drift(100), kAtomValues, thermo_output(), "run 60"}),
      bisected("TilesWithMolecules",
               {chains(2, 3, 3), kBisect, drift(100), kAtomValues, thermo_output(), "run 40"}),
  };
}

INSTANTIATE_TEST_SUITE_P(Balance, WholeRun, in_both_precisions(between_runs()), run_name);
INSTANTIATE_TEST_SUITE_P(FixBalance, Trajectory, in_double(on_both_layouts(during_runs())),
                         run_name);
INSTANTIATE_TEST_SUITE_P(AtomValues, Trajectory, in_double(values_in_mid_run()), run_name);

}  // namespace
}  // namespace tessera::test
