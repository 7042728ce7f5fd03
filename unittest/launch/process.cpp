#include "unittest/launch/process.h"

#include <gmock/gmock.h>
#include <sys/wait.h>

#include <cstdlib>
#include <fstream>

#include "unittest/support/paths.h"

namespace tessera::test {

using testing::HasSubstr;

std::string quoted(const std::filesystem::path& path) { return "'" + path.string() + "'"; }

std::string launcher() { return quoted(prefix() / "bin/lmp-tessera"); }

Outcome launch(const std::string& command, const std::string& input) {
  std::ofstream("in.test") << input;
  const std::string line = "timeout -k 5 120 env " + command + kReadInput + " >output 2>&1";
  const int status = std::system(line.c_str());
  return {WEXITSTATUS(status), read_file("output")};
}

void expect_finished(const Outcome& outcome) {
  EXPECT_EQ(outcome.exit_code, 0) << outcome.output;
  EXPECT_THAT(outcome.output, HasSubstr("Loop time"));
}

void expect_error(const Outcome& outcome, const std::string& cause) {
  EXPECT_EQ(outcome.exit_code, 1) << outcome.output;
  EXPECT_THAT(outcome.output, testing::ContainsRegex("ERROR[^\n]*" + cause));
  EXPECT_THAT(outcome.output, testing::Not(HasSubstr("Loop time")));
}

void LaunchOnDevice::SetUp() {
  static const std::string output = launch(launcher() + " -sf gpu").output;
  if (TESSERA_TEST_CUDA && output.find("no usable CUDA device") != std::string::npos) {
    GTEST_SKIP() << "no GPU";
  }
}

}  // namespace tessera::test
