#include "unittest/support/lammps_versions.h"

#include <iostream>
#include <map>
#include <set>

#include "unittest/support/ranks.h"
#include "unittest/support/suite.h"

namespace tessera::test {
namespace {

constexpr int kYear = TESSERA_LAMMPS_DATE / 10000;

std::map<std::string, std::string>& features_by_pattern() {
  static std::map<std::string, std::string> features;
  return features;
}

void announce(const std::string& omission) {
  static std::set<std::string> announced;
  if (announced.insert(omission).second && this_rank() == 0) {
    std::cout << "Not in this LAMMPS: " << omission << '\n';
  }
}

}  // namespace

OnlyInLammpsOf::OnlyInLammpsOf(int year, const char* pattern, const char* feature) {
  if (year != kYear) features_by_pattern().emplace(pattern, feature);
}

std::string since_2026(const char* feature, const std::string& text, const std::string& instead) {
  if (kYear >= 2026) return text;
  announce(feature);
  return instead;
}

void leave_out_tests_of_other_versions() {
  for (const auto& [pattern, feature] : features_by_pattern()) {
    leave_out(pattern);
    announce(std::string(feature).append(" (").append(pattern).append(")"));
  }
}

}  // namespace tessera::test
