// The MPI ranks of a test program. Every rank runs every test, and all but the first two functions
// here are collective. So is whatever reads a Simulation, so a test must not branch on a value
// that only some ranks have.
#pragma once

#include <string>
#include <vector>

namespace tessera::test {

int this_rank();
int rank_count();
// An obstacle that one rank does not have.
inline std::string on_several_ranks(const std::string& obstacle) {
  return rank_count() > 1 ? obstacle : "";
}

void wait_for_all_ranks();
bool on_any_rank(bool condition);
int from_first_rank(int value);
std::vector<double> sum_over_ranks(std::vector<double> values);
// The values of all ranks, one rank after another.
std::vector<double> join_over_ranks(const std::vector<double>& values);

// Takes the place of HasFailure() in a branch.
bool failed_on_any_rank();

void write_shared_file(const std::string& path, const std::string& text);

}  // namespace tessera::test
