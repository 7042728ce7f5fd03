// lmp-tessera as a process. This program starts no MPI itself, which would confuse mpirun.

#include <gmock/gmock.h>

#include "unittest/launch/process.h"
#include "unittest/support/paths.h"
#include "unittest/support/suite.h"

namespace tessera::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

TEST(Launch, AddsNoSuffix) {
  const Outcome outcome = launch(launcher());
  expect_finished(outcome);
  EXPECT_THAT(outcome.output, AllOf(HasSubstr("Loaded 1 plugins"), Not(HasSubstr("Tessera step"))));
}

TEST(Launch, PassesArgumentsOnUnsplit) {
  expect_finished(launch(launcher() + " -log 'two words.log'"));
  EXPECT_THAT(read_file("two words.log"), HasSubstr("Loop time"));
}

TEST(Launch, RunsOnSeveralCpuRanks) {
  const Outcome outcome = launch(kMpirun + (" -np 2 " + launcher()));
  expect_finished(outcome);
  EXPECT_THAT(outcome.output, HasSubstr("on 2 procs"));
}

TEST(Launch, RefusesAnotherLammpsButLetsItRunOnTheCpu) {
  const std::string other = "LD_PRELOAD=" + quoted(prefix() / "lib/libother_lammps_version.so");
  expect_error(launch(other + " " + launcher() + " -sf gpu"), "was built for");
  expect_finished(launch(other + " " + launcher()));
}

TEST(Launch, RefusesALammpsOfTheSameDateWithAnotherLayout) {
  const std::string lammps =
      "LD_LIBRARY_PATH=" + quoted(prefix() / "lib") +
      ":$LD_LIBRARY_PATH LAMMPS_PLUGIN_PATH=" + quoted(prefix() / "lib/planted") + " " +
      quoted(prefix() / "bin/lmp");
  expect_error(launch(lammps + " -sf gpu"), "another layout of class Pair.*LAMMPS_BUILD_DIR");
  expect_finished(launch(lammps));
}

#if TESSERA_TEST_CUDA
TEST(Launch, NamesAMissingGpuButRunsOnTheCpu) {
  expect_error(launch("CUDA_VISIBLE_DEVICES= " + launcher() + " -sf gpu"), "no usable CUDA device");
  expect_finished(launch("CUDA_VISIBLE_DEVICES= " + launcher()));
}
#endif

TEST_F(LaunchOnDevice, WorksThroughALinkInAnotherFolder) {
  fs::create_directory("two words");
  fs::create_symlink(prefix() / "bin/lmp-tessera", "two words/lmp");
  const Outcome outcome = launch("'two words/lmp' -sf gpu");
  expect_finished(outcome);
  EXPECT_THAT(outcome.output, HasSubstr("Tessera step:"));
}

// Most of this run's time goes into formatting rows whose header is ready.
TEST_F(LaunchOnDevice, LeavesNoBareHeaderWhenKilled) {
  const std::string input = kCrystal + R"(
      replicate 3 3 3
      pair_style zero 1
      pair_coeff * *
      dump atoms all custom 1 killed.dump id x y z vx vy vz
      shell "(until test -s killed.dump; do sleep 0.05; done; sleep 0.3; kill -9 $PPID) &"
      run 100000000)";
  EXPECT_NE(launch(launcher() + " -sf gpu", input).exit_code, 0);
  const std::string dump = read_file("killed.dump");
  ASSERT_THAT(dump, HasSubstr("ITEM: ATOMS"));
  EXPECT_THAT(dump, Not(testing::EndsWith("vz\n")));
}

TEST_F(LaunchOnDevice, WorksUnderMpirun) {
  const Outcome outcome = launch(kMpirun + (" -np 1 " + launcher() + " -sf gpu"));
  expect_finished(outcome);
  EXPECT_THAT(outcome.output, HasSubstr("Tessera step:"));
}

}  // namespace
}  // namespace tessera::test

int main(int argc, char** argv) { return tessera::test::run_suite(argc, argv); }
