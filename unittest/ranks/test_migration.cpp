// Runs in which most atoms change rank, with all that they carry.

#include "unittest/ranks/scenes.h"
#include "unittest/runs/whole_run.h"
#include "unittest/steps/trajectory.h"
#include "unittest/support/variant.h"

namespace tessera::test {
namespace {

RunCase drifting(const std::string& name, const std::string& system,
                 const std::string& output = "") {
  return {name, {system, drift(40), output, "run 40"}, "", expect_most_atoms_changed_rank};
}

INSTANTIATE_TEST_SUITE_P(Nameless, Trajectory,
                         in_both_precisions({{"AtomsWithoutIds",
                                              {"atom_modify id no", small_melt(),
                                               "velocity all set 12 -9 10 sum yes units box",
                                               thermo_output(), "run 40"}}}),
                         run_name);

// The atoms stay on the device from the first step to the last.
std::vector<RunCase> systems() {
  const std::string rigid = ethanol() + kShakeEthanol;
  return {
      drifting("Atoms", small_melt()),
      drifting("AtomsInSlices", kSlicesAlongX + small_melt()),
      drifting("AtomsInTiltedBox", small_melt() + kTilt),
      drifting("Disks", disks()),
      drifting("Droplet", droplet()),
      drifting("Molecules", ethanol()),
      drifting("MoleculesNewtonOff", "newton off\n" + ethanol()),
      drifting("Clusters", rigid),
      drifting("ClustersNewtonOff", "newton off\n" + rigid),
      drifting("ClustersAmongTiles", rigid + kBisect),
      drifting("ChargedChains", chains(2, 3, 3)),
      drifting("Template", template_chains()),
      drifting("ExcludedPairs", small_melt() + kTwoGroups + "neigh_modify exclude group odd odd\n"),
  };
}

RunCase carrying(const std::string& name, const std::string& commands,
                 const std::string& thermo_columns, const std::string& dump_columns) {
  return drifting(name, small_melt() + kTwoGroups + commands + "\n",
                  full_output(thermo_columns, dump_columns) + "dump_modify atoms every 20");
}

const char* const kProperties = R"(
    fix own all property/atom i_label d_weight d2_pair 2 rmass ghost yes
    variable label atom id%11
    variable weight atom 0.8+0.1*(id%7)
    set group all i_label v_label d_weight v_weight d2_pair[2] v_label mass v_weight)";

std::vector<RunCase> luggage() {
  return {
      carrying("Properties", kProperties, "", "i_label d_weight d2_pair[2] mass"),
      carrying("StoredState", "fix first all store/state 0 xu vy\nfix then all store/state 7 zu",
               "", "f_first[*] f_then"),
      carrying("Displacements", "compute msd odd msd com yes\ncompute way all displace/atom",
               "c_msd[*]", "c_way[*]"),
      carrying("AtomAverages", "compute e all pe/atom\nfix mean all ave/atom 2 5 10 c_e vx", "",
               "f_mean[*]"),
      carrying("UnwrappedEnergy",
               "fix add odd addforce 1 -2 0.5\nfix_modify add energy yes virial yes",
               "f_add f_add[*]", ""),
      carrying("Groups", "fix set odd setforce 0 NULL 1.5\ncompute even even temp",
               "f_set[*] c_even", "type"),
      // At zero temperature there is no noise, so the CPU can be followed.
      carrying("LangevinTally", "fix bath odd langevin 0 0 2 7 tally yes zero yes", "f_bath", ""),
      drifting("Topology", ethanol(),
               "compute bonds all bond/local dist\ncompute turns all dihedral/local phi\n"
               "compute sums all reduce sumsq c_bonds c_turns inputs local" +
                   full_output("c_sums[*]")),
  };
}

INSTANTIATE_TEST_SUITE_P(Drift, WholeRun, in_both_precisions(on_both_layouts(systems())), run_name);
INSTANTIATE_TEST_SUITE_P(Drift, Trajectory, in_double(on_both_layouts(luggage())), run_name);

// A real GPU needs a CUDA-aware MPI for this.
#if !TESSERA_TEST_CUDA
TEST(GpuAware, MpiReadsAndWritesDeviceMemory) {
  const auto transcript_of = [](Simulation&& simulation) {
    start_transcript();
    simulation.execute(water(3, 3, 3) + kRigidWater + drift(50) + full_output() + "run 50");
    expect_most_atoms_changed_rank(simulation);
    return read_transcript(simulation);
  };
  const Snapshot expected = transcript_of(Simulation());
  for (Variant variant : usual_variants(Precision::kDouble)) {
    variant.gpu_aware = GpuAware::kOn;
    SCOPED_TRACE(variant);
    expect_close(transcript_of(GpuSimulation(variant)), expected, kDoubleTolerance);
  }
}
#endif

}  // namespace
}  // namespace tessera::test
