// Tests that are left out on several ranks. The program then lists them, each with its reason.
#pragma once

namespace tessera::test {

// Define one beside the tests. The pattern is that of --gtest_filter.
struct OneRankOnly {
  OneRankOnly(const char* pattern, const char* reason);
};

// Call it once GoogleTest has read its flags.
void leave_out_one_rank_tests();

}  // namespace tessera::test
