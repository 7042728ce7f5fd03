// The computes that look at neighbours, and the other analyses that the device does.

#include <gmock/gmock.h>

#include "unittest/steps/trajectory.h"

namespace tessera::test {
namespace {

using testing::HasSubstr, testing::Not;

// A warm crystal with a stacking fault's worth of disorder: vacancies, and two free faces.
std::string crystal(const std::string& lattice, const std::string& cells) {
  return "boundary p p s\nlattice " + lattice + " 1.1\nregion cells block " + cells + R"(
      create_box 2 cells
      create_atoms 1 box
      mass * 1
      set atom 7*30 type 2
      group gone id 11 60
      delete_atoms group gone compress no
      displace_atoms all random 0.02 0.02 0.02 5 units box
      velocity all create 0.05 6 loop geom
      pair_style lj/cut 2.0
      pair_coeff * * 1 1
      neigh_modify every 1 delay 0 check yes
      fix md all nve
)" + kTwoGroups;
}

std::string fcc() { return crystal("fcc", "0 3 0 3 0 3.9"); }
std::string liquid() { return small_melt() + kTwoGroups; }

void expect_atoms_stay(const Simulation& simulation) {
  EXPECT_THAT(simulation.log(), Not(HasSubstr("All atoms came to the host")));
}

// The thermo output reads the values on the device, and the dump on the host.
RunCase per_atom(const std::string& name, const std::string& system, const std::string& compute,
                 const std::string& columns = "c_it") {
  return {name,
          {system, "compute it " + compute, "compute sums all reduce sumsq " + columns,
           thermo_output(columns == "c_it" ? "c_sums" : "c_sums[*]"),
           "dump atoms all custom 15 output/atoms id " + columns,
           "dump_modify atoms sort id format float %.15g", "run 20"}};
}

std::vector<RunCase> per_atom_cases() {
  const std::string tilt = "change_box all triclinic xy final 1 yz final -0.5 remap units box\n";
  return {
      per_atom("Coordination", liquid() + tilt, "odd coord/atom cutoff 1.5"),
      per_atom("CoordinationByType", liquid() + "neigh_modify exclude group odd odd",
               "all coord/atom cutoff 2.4 group odd 1 2 *", "c_it[*]"),
      per_atom("CoordinationOfMolecules", chains(2, 3, 3), "all coord/atom cutoff 4"),
      per_atom("CoordinationInTwoDimensions", disks(), "all coord/atom cutoff 1.4"),
      per_atom("CnaOfFcc", fcc(), "all cna/atom 1.3"),
      per_atom("CnaOfHcp", crystal("hcp", "0 4 0 3 0 2.9"), "odd cna/atom 1.3"),
      per_atom("CnaOfBcc", crystal("bcc", "0 4 0 4 0 4.9"), "all cna/atom 1.47"),
      per_atom("Centrosymmetry", fcc(), "odd centro/atom fcc"),
      per_atom("CentrosymmetryAxes", fcc(), "all centro/atom 8 axes yes", "c_it[1] c_it[1]"),
      per_atom("BondOrder", fcc(), "odd orientorder/atom", "c_it[*]"),
      per_atom(
          "BondOrderOfThirdOrder", liquid(),
          "all orientorder/atom nnn NULL cutoff 1.5 degrees 3 4 3 6 wl yes wl/hat yes "
          "components 3",
          "c_it[1] c_it[2] c_it[4] c_it[6] c_it[7] c_it[9] c_it[10] c_it[13] c_it[16] c_it[23]"),
      per_atom("Clusters", liquid(), "odd cluster/atom 1.2"),
      per_atom("OneLongCluster", liquid(), "all cluster/atom 1.12"),
      per_atom("Displacement", liquid() + tilt, "odd displace/atom", "c_it[*]"),
  };
}

RunCase global(const std::string& name, const std::string& system, const std::string& commands,
               const std::string& columns) {
  return {name, {system, commands, thermo_output(columns), "run 20"}, "", expect_atoms_stay};
}

RunCase rdf(const std::string& name, const std::string& system, const std::string& compute) {
  return global(name, system,
                "compute it " + compute +
                    "\nfix mean all ave/time 5 2 10 c_it[*] mode vector file output/rdf format "
                    "' %.15g'",
                "");
}

RunCase between_groups(const std::string& name, const std::string& system,
                       const std::string& compute) {
  return global(name, system, "compute it " + compute, "c_it c_it[*]");
}

std::vector<RunCase> global_cases() {
  const std::string molecules = chains(2, 3, 3) + kTwoGroups + "group first id 1:40\n";
  return {
      rdf("Rdf", liquid(), "all rdf 25"),
      rdf("RdfOfTypes", liquid() + "comm_modify cutoff 6.4", "odd rdf 1500 1 2 2 1 * 2 cutoff 6"),
      rdf("RdfOfMolecules", water(3, 3, 3), "all rdf 30 1 2 2 2"),
      rdf("RdfInTwoDimensions", disks(), "all rdf 20"),
      between_groups("DisjointGroups", liquid(), "odd group/group even"),
      between_groups("OverlappingGroups", molecules, "first group/group odd"),
      between_groups("GroupsInMolecules", molecules, "odd group/group all molecule intra"),
      between_groups("GroupsOfAHybrid", liquid() + R"(
          pair_style hybrid/overlay lj/cut 2.5 gauss 2.0
          pair_coeff * * lj/cut 1 1
          pair_coeff 1 2 gauss 1 0.5)",
                     "odd group/group even"),
      between_groups("GroupsWithMesh", molecules, "odd group/group even kspace yes"),
      global("Gyration", molecules, "compute it first gyration", "c_it c_it[*]"),
      global("ReduceInRegion", liquid(), R"(
          region ball sphere 3 2 2 1.9 units box
          region slab block 0 1 INF INF INF INF units box
          region both union 2 ball slab
          compute near all coord/atom cutoff 1.5
          compute mean odd reduce/region both ave vx c_near
          compute most all reduce/region ball max x)",
             "c_mean[*] c_most"),
      global("AnalysesFeedFormulasAndAverages", fcc(), R"(
          compute kind all cna/atom 1.3
          compute skew all centro/atom fcc
          variable faulty atom (c_kind!=1)*c_skew
          compute faults all reduce sum v_faulty
          compute layers all chunk/atom bin/1d z lower 0.25 units reduced
          fix layers all ave/chunk 5 2 10 layers c_skew v_faulty file output/layers format ' %.15g'
          fix mean all ave/atom 2 3 10 c_skew)",
             "c_faults"),
  };
}

INSTANTIATE_TEST_SUITE_P(AtomAnalysis, Trajectory, in_double(per_atom_cases()), run_name);
INSTANTIATE_TEST_SUITE_P(GlobalAnalysis, Trajectory, in_double(global_cases()), run_name);

using Analysis = DeviceTest;

TEST_F(Analysis, CnaWarnsOfCrowdsAsTheCpuDoes) {
  const std::string script = fcc() + R"(
      compute kind all cna/atom 1.7
      compute most all reduce max c_kind
      thermo_style custom step c_most
      run 0)";
  Simulation cpu;
  Simulation gpu({"-sf", "gpu"});
  cpu.execute(script);
  gpu.execute(script);
  const auto warning = [](const Simulation& simulation) {
    const std::string line = simulation.log_lines("Too many neighbors").at(0);
    return line.substr(0, line.find(" ("));
  };
  EXPECT_EQ(warning(gpu), warning(cpu));
}

}  // namespace
}  // namespace tessera::test
