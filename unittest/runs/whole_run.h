// Runs one script on the CPU and on the device, and compares the two after every command that
// computes forces. A `run 0` goes in front of the first, to compare at equal coordinates.
#pragma once

#include <gtest/gtest.h>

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
};

inline std::ostream& operator<<(std::ostream& out, const RunCase& run_case) {
  return out << run_case.name;
}

using RunParameters = std::tuple<RunCase, Precision>;

class WholeRun : public DeviceTest, public testing::WithParamInterface<RunParameters> {};

inline auto in_both_precisions(const std::vector<RunCase>& cases) {
  return testing::Combine(testing::ValuesIn(cases), both_precisions());
}

std::string run_name(const testing::TestParamInfo<RunParameters>& info);

}  // namespace tessera::test
