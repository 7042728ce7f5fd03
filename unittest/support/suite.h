#pragma once

namespace tessera::test {

// Runs the selected tests in a scratch folder and returns the exit code. A test is skipped only for
// want of a GPU, so any skip makes CTest show the whole entry as skipped.
int run_suite(int argc, char** argv);

}  // namespace tessera::test
