// The entry point of the test programs that run LAMMPS in their own process, on any number of
// ranks.

#include <gtest/gtest.h>
#include <mpi.h>
#include <unistd.h>

#include <cstdlib>
#include <iostream>

#include "unittest/support/lammps_versions.h"
#include "unittest/support/one_rank_only.h"
#include "unittest/support/paths.h"
#include "unittest/support/ranks.h"
#include "unittest/support/suite.h"

namespace tessera::test {
namespace {

// Most failures are the same on all ranks, so the others speak only if the first has none.
class FailuresOfOtherRanks : public testing::EmptyTestEventListener {
  void OnTestEnd(const testing::TestInfo& test) override {
    const testing::TestResult& result = *test.result();
    if (from_first_rank(result.Failed() ? 1 : 0) != 0) return;
    for (int i = 0; i < result.total_part_count(); ++i) {
      const testing::TestPartResult& part = result.GetTestPartResult(i);
      if (part.failed()) std::cout << "Rank " << this_rank() << ": " << part << std::flush;
    }
    if (on_any_rank(result.Failed()) && this_rank() == 0) ADD_FAILURE() << "on another rank";
  }
};

void report_from_first_rank() {
  testing::TestEventListeners& listeners = testing::UnitTest::GetInstance()->listeners();
  if (this_rank() != 0) {
    delete listeners.Release(listeners.default_result_printer());
    delete listeners.Release(listeners.default_xml_generator());
  }
  listeners.Append(new FailuresOfOtherRanks);
}

int run_suite_on_all_ranks(int argc, char** argv) {
  const std::filesystem::path scratch = enter_scratch_folder(from_first_rank(getpid()));
  testing::InitGoogleTest(&argc, argv);
  leave_out_tests_of_other_versions();
  if (rank_count() > 1) {
    leave_out_one_rank_tests();
    report_from_first_rank();
  }
  const int exit_code = run_selected_tests();
  // mpirun kills the other ranks once one has exited with an error.
  std::cout.flush();
  wait_for_all_ranks();
  if (this_rank() == 0) std::filesystem::remove_all(scratch);
  return from_first_rank(exit_code);
}

}  // namespace
}  // namespace tessera::test

int main(int argc, char** argv) {
  setenv("LAMMPS_PLUGIN_PATH", (tessera::test::prefix() / "lib/tessera").c_str(), 1);
  // One rank needs no Open MPI daemon, which a sanitizer would follow.
  setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);
  MPI_Init(&argc, &argv);
  const int exit_code = tessera::test::run_suite_on_all_ranks(argc, argv);
  MPI_Finalize();
  return exit_code;
}
