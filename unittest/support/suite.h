#pragma once

#include <filesystem>
#include <string>

namespace tessera::test {

// Makes the scratch folder of that process the current folder, and returns it.
std::filesystem::path enter_scratch_folder(int process_id);

// Returns the exit code. A test is skipped only for want of a GPU, so any skip makes CTest show the
// whole entry as skipped.
int run_selected_tests();

// Both of these, for a program that is one process.
int run_suite(int argc, char** argv);

// Takes tests out of the selection. The pattern is that of --gtest_filter.
void leave_out(const std::string& pattern);

}  // namespace tessera::test
