#include "unittest/support/one_rank_only.h"

#include <gtest/gtest.h>

#include <iostream>
#include <map>
#include <string>

#include "unittest/support/ranks.h"

namespace tessera::test {
namespace {

std::map<std::string, std::string>& reasons_by_pattern() {
  static std::map<std::string, std::string> reasons;
  return reasons;
}

}  // namespace

OneRankOnly::OneRankOnly(const char* pattern, const char* reason) {
  reasons_by_pattern().emplace(pattern, reason);
}

void leave_out_one_rank_tests() {
  std::string filter = GTEST_FLAG_GET(filter);
  for (const auto& [pattern, reason] : reasons_by_pattern()) {
    filter.append(filter.find('-') == std::string::npos ? "-" : ":").append(pattern);
    if (this_rank() == 0) std::cout << "One rank only: " << pattern << " (" << reason << ")\n";
  }
  GTEST_FLAG_SET(filter, filter);
}

}  // namespace tessera::test
