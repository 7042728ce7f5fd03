// A script to compare between the CPU and the device, as a test's parameter.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <ostream>
#include <string>
#include <tuple>
#include <vector>

#include "unittest/support/simulation.h"

namespace tessera::test {

struct RunCase {
  std::string name;
  // Each piece is one or more lines.
  std::vector<std::string> script;
  // Part of the cause that the log must give for offloading; empty if the case must be resident.
  std::string obstacle = {};
  // Asserts, at the end of each simulation, that the script has brought about what it is meant to.
  std::function<void(const Simulation&)> check = {};
};

inline std::ostream& operator<<(std::ostream& out, const RunCase& run_case) {
  return out << run_case.name;
}

// For special pairs at about half a box length, which count as special or not from rebuild to
// rebuild.
inline const char* const kEveryStep = "neigh_modify every 1 delay 0 check no";

using RunParameters = std::tuple<RunCase, Precision>;

inline auto in_both_precisions(const std::vector<RunCase>& cases) {
  return testing::Combine(testing::ValuesIn(cases), both_precisions());
}

inline auto in_double(const std::vector<RunCase>& cases) {
  return testing::Combine(testing::ValuesIn(cases), testing::Values(Precision::kDouble));
}

inline std::string run_name(const testing::TestParamInfo<RunParameters>& info) {
  return std::get<RunCase>(info.param).name + "_" +
         testing::PrintToString(std::get<Precision>(info.param));
}

}  // namespace tessera::test
