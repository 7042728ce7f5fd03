// What tests leave out because this version of LAMMPS lacks it. The program lists it.
#pragma once

#include <string>

namespace tessera::test {

// For whole tests: define one beside them. The pattern is that of --gtest_filter.
struct OnlyInLammpsOf {
  OnlyInLammpsOf(int year, const char* pattern, const char* feature);
};

// For a part of a test: `text` if LAMMPS has the feature, and otherwise `instead`.
std::string since_2026(const char* feature, const std::string& text,
                       const std::string& instead = "");

// Call it once GoogleTest has read its flags.
void leave_out_tests_of_other_versions();

}  // namespace tessera::test
