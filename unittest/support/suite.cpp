#include "unittest/support/suite.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdlib>

#include "unittest/support/paths.h"

namespace tessera::test {

namespace fs = std::filesystem;

fs::path enter_scratch_folder(int process_id) {
  setenv("LAMMPS_POTENTIALS", (lammps_source() / "potentials").c_str(), 1);
  fs::path scratch = fs::temp_directory_path() / ("tessera-test-" + std::to_string(process_id));
  fs::create_directories(scratch);
  fs::current_path(scratch);
  return scratch;
}

void leave_out(const std::string& pattern) {
  const std::string filter = GTEST_FLAG_GET(filter);
  GTEST_FLAG_SET(filter, filter + (filter.find('-') == std::string::npos ? "-" : ":") + pattern);
}

int run_selected_tests() {
  const int failed = RUN_ALL_TESTS();
  const testing::UnitTest& tests = *testing::UnitTest::GetInstance();
  if (failed != 0 || tests.test_to_run_count() == 0) return EXIT_FAILURE;
  return tests.skipped_test_count() > 0 ? TESSERA_SKIPPED : EXIT_SUCCESS;
}

int run_suite(int argc, char** argv) {
  const fs::path scratch = enter_scratch_folder(getpid());
  testing::InitGoogleTest(&argc, argv);
  const int exit_code = run_selected_tests();
  fs::remove_all(scratch);
  return exit_code;
}

}  // namespace tessera::test
