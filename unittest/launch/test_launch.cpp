// lmp-tessera as a process. This program starts no MPI itself, which would confuse mpirun.

#include <gmock/gmock.h>
#include <sys/wait.h>

#include <cstdlib>
#include <fstream>

#include "unittest/support/paths.h"
#include "unittest/support/suite.h"

namespace tessera::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

const char* const kInput = R"(
lattice fcc 0.8442
region cells block 0 4 0 4 0 4
create_box 1 cells
create_atoms 1 box
mass 1 1.0
pair_style lj/cut 2.5
pair_coeff 1 1 1.0 1.0
fix md all nve
run 2
)";

const char* const kMpirun =
    "OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 "
    "OMPI_MCA_rmaps_base_oversubscribe=1 mpirun";

struct Outcome {
  int exit_code;
  std::string output;
};

std::string quoted(const fs::path& path) { return "'" + path.string() + "'"; }

std::string launcher() { return quoted(prefix() / "bin/lmp-tessera"); }

// The command may start with environment settings. A hang ends as exit code 124.
Outcome launch(const std::string& command) {
  std::ofstream("in.melt") << kInput;
  const std::string line = "timeout -k 5 120 env " + command + " -in in.melt >output 2>&1";
  const int status = std::system(line.c_str());
  return {WEXITSTATUS(status), read_file("output")};
}

void expect_finished(const Outcome& outcome) {
  EXPECT_EQ(outcome.exit_code, 0) << outcome.output;
  EXPECT_THAT(outcome.output, HasSubstr("Loop time"));
}

void expect_error(const Outcome& outcome, const std::string& cause) {
  EXPECT_EQ(outcome.exit_code, 1) << outcome.output;
  EXPECT_THAT(outcome.output, ContainsRegex("ERROR[^\n]*" + cause));
  EXPECT_THAT(outcome.output, Not(HasSubstr("Loop time")));
}

class LaunchOnDevice : public testing::Test {
 protected:
  void SetUp() override {
    static const std::string output = launch(launcher() + " -sf gpu").output;
    if (TESSERA_TEST_CUDA && output.find("no usable CUDA device") != std::string::npos) {
      GTEST_SKIP() << "no GPU";
    }
  }
};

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

TEST_F(LaunchOnDevice, WorksUnderMpirun) {
  const Outcome outcome = launch(kMpirun + (" -np 1 " + launcher() + " -sf gpu"));
  expect_finished(outcome);
  EXPECT_THAT(outcome.output, HasSubstr("Tessera step:"));
}

TEST_F(LaunchOnDevice, RefusesSeveralRanks) {
  expect_error(launch(kMpirun + (" -np 2 " + launcher() + " -sf gpu")), "one MPI rank");
}

}  // namespace
}  // namespace tessera::test

int main(int argc, char** argv) { return tessera::test::run_suite(argc, argv); }
