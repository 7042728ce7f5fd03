// A script to compare between the CPU and the device, as a test's parameter.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <ostream>
#include <string>
#include <tuple>
#include <vector>

#include "unittest/support/variant.h"

namespace tessera::test {

struct RunCase {
  std::string name;
  // Each piece is one or more lines.
  std::vector<std::string> script;
  // Part of what the log must name as running on the host, or as the cause of offloading. Empty if
  // the device must do all of each step.
  std::string obstacle = {};
  // Asserts, at the end of each simulation, that the script has brought about what it is meant to.
  std::function<void(const Simulation&)> check = {};
  std::vector<Variant> (*variants)(Precision) = usual_variants;
  // Of a Trajectory, relative to each column's largest value.
  double double_tolerance = 1e-8;
  double mixed_tolerance = 5e-5;
};

inline RunCase within_in_double(double tolerance, RunCase run_case) {
  run_case.double_tolerance = tolerance;
  return run_case;
}

inline RunCase within_in_mixed(double tolerance, RunCase run_case) {
  run_case.mixed_tolerance = tolerance;
  return run_case;
}

// For output such as the total energy of water or the torque on a body, which is a small
// difference of large sums.
inline std::vector<RunCase> with_cancelling_sums(std::vector<RunCase> cases) {
  for (RunCase& run_case : cases) run_case.mixed_tolerance = 5e-4;
  return cases;
}

// For cases whose subject is the lists, or the terms that tiles compute in a way of their own.
inline std::vector<RunCase> on_both_layouts(std::vector<RunCase> cases) {
  for (RunCase& run_case : cases) run_case.variants = resident_on_both_layouts;
  return cases;
}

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
