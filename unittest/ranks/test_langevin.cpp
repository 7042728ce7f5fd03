// fix langevin over several ranks. Its noise is not the CPU's, so the device is its own reference.

#include "library.h"
#include "unittest/ranks/scenes.h"
#include "unittest/steps/trajectory.h"

namespace tessera::test {
namespace {

class Langevin : public DeviceTest, public testing::WithParamInterface<Precision> {};

// Some ranks have none of the atoms whose random forces must cancel.
TEST_P(Langevin, ZeroKeepsADropletAtRest) {
  Simulation gpu(resident_arguments(GetParam()));
  gpu.execute(droplet() + R"(
      displace_atoms all move 0 0 $(lz/4) units box
      pair_coeff * * 0 1
      velocity all set 0 0 0
      fix bath all langevin 1 1 0.2 17 zero yes
      run 40)");
  // Without it the centre would move at 0.1.
  EXPECT_LT(lammps_eval(gpu.lammps(), "abs(vcm(all,x))+abs(vcm(all,y))+abs(vcm(all,z))"), 1e-6);
  EXPECT_GT(lammps_eval(gpu.lammps(), "ke(all)/atoms"), 0.5);
}

INSTANTIATE_TEST_SUITE_P(Ranks, Langevin, both_precisions(), [](const auto& info) {
  return "Resident_" + testing::PrintToString(info.param);
});

using LangevinNoise = DeviceTest;

TEST_F(LangevinNoise, DoesNotDependOnTheDecomposition) {
  // The noise of the set-up is the CPU's, so the bath starts cold.
  const auto transcript_with = [](const std::string& decomposition) {
    Simulation gpu(resident_arguments(Precision::kDouble));
    start_transcript();
    gpu.execute(droplet() + decomposition + "fix bath all langevin 0 2 0.5 18 zero yes tally yes" +
                full_output("f_bath") + "run 50");
    return read_transcript(gpu);
  };
  // Unbalanced, nearly all of the droplet is on one rank.
  const Snapshot expected = transcript_with("");
  expect_close(transcript_with(kBisect), expected, kDoubleTolerance);
}

}  // namespace
}  // namespace tessera::test
