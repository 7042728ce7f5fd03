// Compute centroid/stress/atom in a resident run.

#include <gmock/gmock.h>

#include "unittest/steps/trajectory.h"
#include "unittest/steps/without_suffix.h"

namespace tessera::test {
namespace {

using testing::HasSubstr, testing::Not;

void expect_atoms_stay(const Simulation& simulation) {
  EXPECT_THAT(simulation.log(), Not(HasSubstr("All atoms came to the host")));
}

const char* const kSums = R"(
    compute kinetic all ke/atom
    compute potential all pe/atom
    compute flux all heat/flux kinetic potential stress
    compute sums odd reduce sum c_stress[*])";

RunCase sampled(const std::string& name, const std::string& commands,
                const std::string& stress = "all centroid/stress/atom NULL",
                const std::string& run = "run 10") {
  return {name,
          {ethanol(), kTwoGroups, commands, "compute stress " + stress, kSums,
           thermo_output("c_flux[*] c_sums[*]"), "thermo 5", run},
          "",
          expect_atoms_stay};
}

RunCase on_host(RunCase run_case, const std::string& obstacle = "") {
  run_case.obstacle = obstacle;
  run_case.check = {};
  return run_case;
}

const char* const kDump = R"(
    dump atoms all custom 4 output/atoms id c_stress[*]
    dump_modify atoms sort id format float %.15g
    run 10)";

// Each kind is read on steps of its own, and on some together.
const char* const kAverages = R"(
    compute plain all stress/atom NULL
    compute plain_sum odd reduce sum c_plain[4]
    fix plain all ave/time 2 3 6 c_plain_sum file output/plain format ' %.15g'
    compute layers all chunk/atom bin/1d z lower 0.5 units reduced
    fix layers all ave/chunk 3 2 6 layers c_stress[4] c_stress[7] file output/layers format ' %.15g'
    variable skew atom c_stress[5]-c_stress[8]
    compute skew all reduce sumsq v_skew
    fix skew all ave/time 3 1 3 c_skew file output/skew format ' %.15g'
    run 30)";

const char* const kHybrids = R"(
    angle_style hybrid harmonic charmm
    angle_coeff 1 charmm 40 109.5 5 2.1
    angle_coeff 2 harmonic 55 109.47
    dihedral_style hybrid opls harmonic
    dihedral_coeff 1 opls 0.1 -0.2 0.3 0.05
    dihedral_coeff 2 harmonic 0.6 -1 2
)";

// The CPU's RATTLE and restraints are right only for clusters that cross no periodic boundary.
const char* const kClearOfBoundaries = R"(
    displace_atoms all move 2 3 2 units box
    change_box all x delta -2 8 y delta -2 9 z delta -2 8 units box
)";

const char* const kMesh = R"(
    pair_style lj/charmm/coul/long 5 6
    pair_coeff * * 0.05 1.5
    pair_modify table 0
    kspace_style pppm 1e-3
)";

std::vector<RunCase> cases() {
  const std::string all = "all centroid/stress/atom NULL";
  const std::string shake = kShakeEthanol;
  const std::string rigid = "unfix md\nfix bodies all rigid/small molecule";
  return {
      sampled("AllTerms", ""),
      sampled("SomeTermsOfAGroup", "group first id 1:50",
              "first centroid/stress/atom NULL ke angle improper"),
      sampled("Shake", shake),
      sampled("Rattle",
              kClearOfBoundaries + std::string("fix rigid all rattle 1e-12 200 0 b 2 3 a 2")),
      sampled("Hybrids", kHybrids + shake),
      sampled("Averages", shake + kMesh, all + " ke pair bond angle dihedral fix", kAverages),
      sampled("Minimization", "", all + " virial", "minimize 0 0 5 50"),
      sampled("RestraintsAfterDynamics", kClearOfBoundaries + shake, all + " virial",
              "run 5\nthermo_style custom step pe c_flux[*] c_sums[*]\nthermo_modify format float "
              "%.17g\nminimize 0 0 5 50"),
      sampled("RigidBodiesLeftOut", rigid, all + " ke pair angle"),
      on_host(sampled("AverageOfAtoms", "", all, R"(
          fix mean all ave/atom 2 3 10 c_stress[2] c_stress[9]
          dump atoms all custom 10 output/atoms id f_mean[*]
          dump_modify atoms sort id format float %.15g
          run 20)")),
      on_host(sampled("Dumped", kHybrids + shake, all, kDump)),
      on_host(sampled("Biased", kHybrids + shake + "compute thermal all temp/partial 1 0 1",
                      "all centroid/stress/atom thermal")),
      on_host(sampled("WithCpuSubStyle", without_suffix(R"(
          angle_style hybrid harmonic${gpu} cosine/delta
          angle_coeff 1 harmonic${gpu} 45 109.5
          angle_coeff 2 cosine/delta 10 104)")),
              "cosine/delta"),
      // After only one set-up, the CPU reads unset centres of the bodies that other ranks own.
      on_host(sampled("RigidBodies", rigid, all, "run 0\nrun 10"),
              "rigid/small with its centroid stress"),
  };
}

INSTANTIATE_TEST_SUITE_P(CentroidStress, Trajectory, in_double(cases()), run_name);
INSTANTIATE_TEST_SUITE_P(
    MixedCentroidStress, Trajectory,
    testing::Combine(testing::ValuesIn(with_cancelling_sums({sampled("AllTerms", "")})),
                     testing::Values(Precision::kMixed)),
    run_name);

}  // namespace
}  // namespace tessera::test
