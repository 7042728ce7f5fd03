// Bonded terms and SHAKE.

#include <gmock/gmock.h>

#include "unittest/steps/trajectory.h"
#include "unittest/steps/without_suffix.h"

namespace tessera::test {
namespace {

const char* const kTerms = "ebond eangle edihed eimp";

const char* const kTilt =
    "change_box all triclinic xy final 2.1 xz final -1.4 yz final 1.7 remap units box";

const char* const kOtherStyles = R"(
    angle_style harmonic
    angle_coeff * 45 109.5
    dihedral_style opls
    dihedral_coeff 1 0.1 -0.2 0.3 0.05
    dihedral_coeff 2 -0.4 0.2 0.5 0
    improper_style cvff
    improper_coeff 1 2.0 -1 3)";

const char* const kHarmonicDihedrals = R"(
    dihedral_style harmonic
    dihedral_coeff 1 0.2 1 3
    dihedral_coeff 2 0.6 -1 2)";

const char* const kFeneBonds = R"(
    bond_style fene
    bond_coeff 1 30 2.2 1 1.45
    bond_coeff 2*3 60 1.6 1 1.05
    timestep 0.5)";

const char* const kHybridBonds = R"(
    bond_style hybrid harmonic${gpu} gromos
    bond_coeff * harmonic${gpu} 300 1.05
    bond_coeff 1 gromos 120 1.48)";

const char* const kHybrids = R"(
    angle_style hybrid harmonic charmm
    angle_coeff 1 charmm 40 109.5 5 2.1
    angle_coeff 2 harmonic 55 109.47
    dihedral_style hybrid opls harmonic
    dihedral_coeff 1 opls 0.1 -0.2 0.3 0.05
    dihedral_coeff 2 harmonic 0.6 -1 2
    improper_style hybrid cvff
    improper_coeff 1 cvff 2.0 -1 3)";

const char* const kMolecularPairs = R"(
    pair_style hybrid/molecular lj/cut 6.0 lj/cut 3.0
    pair_coeff * * lj/cut 1 0.05 1.5
    pair_coeff * * lj/cut 2 0.02 2.0)";

const char* const kRigidWater = "fix rigid all shake 1e-12 200 0 b 1 a 1";

std::string run_with_atom_tallies(const std::string& stress = "stress/atom NULL virial") {
  return "compute energy all pe/atom\ncompute stress all " + stress +
         full_output(kTerms, "c_energy c_stress[*]") + "run 100";
}

std::vector<RunCase> bonded() {
  const std::string run = run_with_atom_tallies();
  return {
      {"Charmm", {ethanol(), run}},
      {"CharmmNewtonOff", {"newton off", ethanol(), run}},
      {"CharmmTilted", {ethanol(), kTilt, run}},
      {"CharmmUnderBarostat",
       {ethanol(), "unfix md\nfix md all npt temp 400 400 50 aniso 1 1 300", full_output(kTerms),
        "run 100"}},
      {"MoleculeMeetsItsOwnImage", {ethanol(1, 1, 2), run}},
      {"OplsAndCvff", {ethanol(), kOtherStyles, run}},
      {"HarmonicDihedrals", {ethanol(), kHarmonicDihedrals, run}},
      {"Fene", {ethanol(), kFeneBonds, run}},
      {"Hybrids",
       {ethanol(), without_suffix(kHybridBonds), kHybrids, run},
       "bond_style hybrid with gromos"},
      {"HybridMolecular", {ethanol(), kHarmonicDihedrals, kMolecularPairs, run}},
      {"CentroidStress",
       {ethanol(),
        run_with_atom_tallies("centroid/stress/atom NULL bond angle dihedral improper")}},
      {"CpuAngleStyle",
       {ethanol(), without_suffix("angle_style cosine/delta\nangle_coeff * 50 109.5"), run},
       "angle_style cosine/delta"},
  };
}

std::vector<RunCase> constrained() {
  const std::string run = run_with_atom_tallies();
  const std::string npt = "unfix md\nfix md all npt temp 400 400 50 aniso 1 1 300";
  return {
      {"AllClusters", {ethanol(), kShakeEthanol, "timestep 2", run}},
      {"AllClustersNewtonOff", {"newton off", ethanol(), kShakeEthanol, run}},
      {"AllClustersTilted", {ethanol(), kTilt, kShakeEthanol, run}},
      {"AllClustersInSmallBox", {ethanol(1, 1, 2), kShakeEthanol, run}},
      {"ClustersCrossBoundaries",
       {ethanol(), "velocity all set 0.1 -0.08 0.05 sum yes units box", kShakeEthanol, run}},
      {"OwnVirial",
       {ethanol(), kShakeEthanol,
        "compute virial all pressure NULL fix\ncompute stress all stress/atom NULL fix",
        full_output("c_virial[*]", "c_stress[*]"), "run 100"}},
      {"WithoutVirial", {ethanol(), kShakeEthanol, "fix_modify rigid virial no", run}},
      {"UnderBarostat", {ethanol(), kShakeEthanol, npt, full_output("econserve"), "run 100"}},
      {"AfterAddedForce", {ethanol(), "fix add all addforce 1 0 -1", kShakeEthanol, run}},
      {"ByMassOnGroup",
       {ethanol(), "group some id <= 48\nfix rigid some shake 1e-12 200 0 m 1.0", run}},
      {"FewIterations", {ethanol(), "fix rigid all shake 1e-12 2 0 b 2 3 a 2", run}},
      {"MassPerAtom",
       {ethanol(), "fix masses all property/atom rmass ghost yes",
        "variable mass atom 4+id%5\nset group all mass v_mass", kShakeEthanol, run}},
      {"SeveralRuns",
       {ethanol(), kShakeEthanol, full_output(), "run 30", "run 30 pre no", "timestep 2", "run 20",
        "unfix rigid\ntimestep 0.5", "run 20"}},
      {"Water", {water(3, 3, 3), kRigidWater, full_output(), "run 100"}},
  };
}

// Mixed precision has no tables. One is indexed by a float, which turns a last-bit difference into
// 1e-7.
std::vector<RunCase> tabulated() {
  return {within_in_double(1e-6, {"WaterWithTables",
                                  {water(3, 3, 3), "pair_modify table 12", kRigidWater,
                                   "unfix md\nfix md all npt temp 300 300 50 iso 1 1 500",
                                   full_output("econserve"), "run 100"}})};
}

INSTANTIATE_TEST_SUITE_P(Bonded, Trajectory, in_both_precisions(bonded()), run_name);
INSTANTIATE_TEST_SUITE_P(Shake, Trajectory,
                         in_both_precisions(with_cancelling_sums(on_both_layouts(constrained()))),
                         run_name);
INSTANTIATE_TEST_SUITE_P(Tables, Trajectory, in_double(on_both_layouts(tabulated())), run_name);

// The type, mean, spread and count of each line.
Snapshot shake_statistics(Simulation&& simulation) {
  simulation.execute(ethanol() + "fix rigid all shake 1e-12 200 15 b 2 3 a 2\nrun 50");
  std::vector<double> numbers;
  for (const char* kind : {"Bond:", "Angle:"}) {
    for (const std::string& line : simulation.log_lines(kind)) {
      for (size_t i = 1; i < words(line).size(); ++i) numbers.push_back(std::stod(words(line)[i]));
    }
  }
  EXPECT_THAT(simulation.log_lines("SHAKE stats"), testing::Contains(testing::EndsWith(" 45")));
  return {{"statistics", global_quantity(numbers)}};
}

using Shake = DeviceTest;

TEST_F(Shake, PrintsTheCpuStatistics) {
  expect_close(shake_statistics(Simulation(resident_arguments(Precision::kDouble))),
               shake_statistics(Simulation()), kDoubleTolerance);
}

}  // namespace
}  // namespace tessera::test
