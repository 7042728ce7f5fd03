// Starts lmp-tessera as a process, and judges how it ended.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <string>

namespace tessera::test {

// 256 Lennard-Jones atoms, ready to run.
inline const std::string kCrystal = R"(
lattice fcc 0.8442
region cells block 0 4 0 4 0 4
create_box 1 cells
create_atoms 1 box
mass 1 1.0
pair_style lj/cut 2.5
pair_coeff 1 1 1.0 1.0
fix md all nve
)";

inline const char* const kMpirun =
    "OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1 "
    "OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_hwloc_base_binding_policy=none mpirun";

// What launch() appends to its command.
inline const char* const kReadInput = " -in in.test";

struct Outcome {
  int exit_code;
  std::string output;
};

std::string quoted(const std::filesystem::path& path);
std::string launcher();

// The command may start with environment settings. A hang ends as exit code 124.
Outcome launch(const std::string& command, const std::string& input = kCrystal + "run 2\n");

void expect_finished(const Outcome& outcome);
// The cause is a regular expression.
void expect_error(const Outcome& outcome, const std::string& cause);

// Skips its tests when the cuda back end finds no GPU.
class LaunchOnDevice : public testing::Test {
 protected:
  void SetUp() override;
};

}  // namespace tessera::test
