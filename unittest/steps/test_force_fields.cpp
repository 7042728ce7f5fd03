// The bonded styles of class 2, DREIDING, UFF and AMBER, beyond what their YAML files check.

#include <gmock/gmock.h>

#include "lammps.h"
#include "library.h"
#include "unittest/steps/class2_commands.h"
#include "unittest/steps/trajectory.h"
#include "unittest/support/ranks.h"

namespace tessera::test {
namespace {

const char* const kHybrids = R"(
    bond_style hybrid morse nonlinear fene/expand
    bond_coeff 1 morse 80 1.8 1.48
    bond_coeff 2 nonlinear 80 1.09 0.5
    bond_coeff 3 fene/expand 90 1.5 1 0.75 0.3
    angle_style hybrid cosine/squared fourier
    angle_coeff 1 cosine/squared 50 109.5
    angle_coeff 2 fourier 100 0.34 0.37 0.28
    dihedral_style hybrid fourier nharmonic
    dihedral_coeff 1 fourier 6 0.2 3 0 0.1 1 35 0.3 0 60 0.15 3 -110 0.05 9 180 0.1 -1 40
    dihedral_coeff 2 nharmonic 9 0.1 -0.2 0.3 0.4 -0.1 0.2 0.1 -0.3 0.05
    improper_style hybrid fourier
    improper_coeff 1 fourier 3 1 -1 0.4 1
    timestep 0.5
)";

// Its types have series of different lengths.
const char* const kDreiding = R"(
    bond_style morse
    bond_coeff * 70 2.2 1.05
    bond_coeff 1 70 2.2 1.48
    angle_style cosine/periodic
    angle_coeff 1 100 -1 3
    angle_coeff 2 100 1 3
    dihedral_style fourier
    dihedral_coeff 1 1 0.2 2 180
    dihedral_coeff 2 2 0.2 1 10 0.3 4 0
    improper_style umbrella
    improper_coeff 1 10 54
)";

std::string class2() {
  return ethanol() + kClass2Bonds + kClass2Angles + kClass2Dihedrals + kClass2Impropers;
}

std::string run_with(const std::string& stress) {
  return "compute energy all pe/atom\ncompute stress all " + stress +
         full_output("ebond eangle edihed eimp", "c_energy c_stress[*]") + "run 50";
}

std::vector<RunCase> force_fields() {
  const std::string run = run_with("stress/atom NULL virial");
  const std::string centroid = run_with("centroid/stress/atom NULL bond angle dihedral improper");
  return {
      {"Class2", {class2(), run}},
      {"Class2Centroid", {class2(), centroid}},
      {"Hybrids", {ethanol(), kHybrids, run}},
      {"HybridsCentroid", {ethanol(), kHybrids, centroid}},
      {"LongerSeriesBetweenRuns",
       {ethanol(), kDreiding, full_output("edihed"), "run 20",
        "dihedral_coeff 1 2 0.2 2 180 0.1 7 30\nrun 30"}},
  };
}

// Commands that reach into a bonded style or its topology.
std::vector<RunCase> host_commands() {
  const std::string run = full_output("bonds ebond eangle") + "run 50";
  return {
      {"LocalValues",
       {ethanol(), kDreiding,
        "compute bonds all bond/local engpot force\ncompute angles all angle/local eng",
        "compute sums all reduce sumsq c_bonds[*] c_angles inputs local",
        thermo_output("c_sums[*]"), "run 30"}},
      {"AdaptedCoefficients",
       {ethanol(), kDreiding, "variable depth equal ramp(70,40)\nvariable k equal ramp(11,5)",
        "fix adapt all adapt 2 bond morse d0 1*2 v_depth angle cosine/periodic k 1 v_k", run}},
      {"BreakingBonds",
       {ethanol(), kDreiding, "dihedral_style none\npair_style lj/cut 6\npair_coeff * * 0.02 0.8",
        "fix break all bond/break 5 2 1.12", run},
       on_several_ranks("fix break"),
       [](const Simulation& simulation) {
         EXPECT_LT(lammps_get_thermo(simulation.lammps(), "bonds"), 80);
       }},
  };
}

INSTANTIATE_TEST_SUITE_P(ForceFields, Trajectory, in_both_precisions(force_fields()), run_name);
INSTANTIATE_TEST_SUITE_P(BondedCommands, Trajectory, in_double(on_both_layouts(host_commands())),
                         run_name);

Snapshot written_table(Simulation&& simulation) {
  start_transcript();
  simulation.execute(ethanol() + kDreiding + "dihedral_write 2 7 output/table TORSION");
  wait_for_all_ranks();
  return read_transcript(simulation);
}

using DihedralWrite = DeviceTest;

// Its forces are differences of energies, with a step that a float cannot resolve.
TEST_F(DihedralWrite, GivesTheCpuTableInMixedPrecision) {
  const Snapshot expected = written_table(Simulation());
  ASSERT_EQ(expected.size(), 4U);
  expect_close(written_table(Simulation(gpu_arguments(Precision::kMixed))), expected, {1e-6, 1e-6});
}

using Class2 = DeviceTest;

TEST_F(Class2, ImpropersRefuseNewBondsAsOnTheCpu) {
  Simulation gpu(gpu_arguments(Precision::kMixed));
  EXPECT_THAT(gpu.error_from(class2() + "fix join all bond/create 1 1 1 2.0 1\nrun 0"),
              testing::HasSubstr("Cannot yet use fix bond/create with improper style class2"));
}

}  // namespace
}  // namespace tessera::test
