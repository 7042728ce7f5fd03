#include "unittest/support/ranks.h"

#include <gtest/gtest.h>
#include <mpi.h>

#include <fstream>
#include <numeric>

namespace tessera::test {

int this_rank() {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

int rank_count() {
  int count = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &count);
  return count;
}

void wait_for_all_ranks() { MPI_Barrier(MPI_COMM_WORLD); }

bool on_any_rank(bool condition) {
  int any = condition ? 1 : 0;
  MPI_Allreduce(MPI_IN_PLACE, &any, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
  return any != 0;
}

int from_first_rank(int value) {
  MPI_Bcast(&value, 1, MPI_INT, 0, MPI_COMM_WORLD);
  return value;
}

std::vector<double> sum_over_ranks(std::vector<double> values) {
  MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), MPI_DOUBLE, MPI_SUM,
                MPI_COMM_WORLD);
  return values;
}

std::vector<double> join_over_ranks(const std::vector<double>& values) {
  const int count = static_cast<int>(values.size());
  std::vector<int> counts(rank_count());
  MPI_Allgather(&count, 1, MPI_INT, counts.data(), 1, MPI_INT, MPI_COMM_WORLD);
  std::vector<int> starts(counts.size() + 1);
  std::partial_sum(counts.begin(), counts.end(), starts.begin() + 1);
  std::vector<double> all(starts.back());
  MPI_Allgatherv(values.data(), count, MPI_DOUBLE, all.data(), counts.data(), starts.data(),
                 MPI_DOUBLE, MPI_COMM_WORLD);
  return all;
}

bool failed_on_any_rank() { return on_any_rank(testing::Test::HasFailure()); }

void write_shared_file(const std::string& path, const std::string& text) {
  if (this_rank() == 0) std::ofstream(path) << text;
  wait_for_all_ranks();
}

}  // namespace tessera::test
