#include "unittest/support/suite.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>

#include "unittest/support/paths.h"

namespace tessera::test {

int run_suite(int argc, char** argv) {
  namespace fs = std::filesystem;
  setenv("LAMMPS_POTENTIALS", (lammps_source() / "potentials").c_str(), 1);
  const fs::path scratch = fs::temp_directory_path() / ("tessera-test-" + std::to_string(getpid()));
  fs::create_directories(scratch);
  fs::current_path(scratch);

  testing::InitGoogleTest(&argc, argv);
  const int failed = RUN_ALL_TESTS();
  fs::remove_all(scratch);

  const testing::UnitTest& tests = *testing::UnitTest::GetInstance();
  if (failed != 0 || tests.test_to_run_count() == 0) return EXIT_FAILURE;
  return tests.skipped_test_count() > 0 ? TESSERA_SKIPPED : EXIT_SUCCESS;
}

}  // namespace tessera::test
