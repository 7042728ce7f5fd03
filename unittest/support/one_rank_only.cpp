#include "unittest/support/one_rank_only.h"

#include <iostream>
#include <map>
#include <string>

#include "unittest/support/ranks.h"
#include "unittest/support/suite.h"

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
  for (const auto& [pattern, reason] : reasons_by_pattern()) {
    leave_out(pattern);
    if (this_rank() == 0) std::cout << "One rank only: " << pattern << " (" << reason << ")\n";
  }
}

}  // namespace tessera::test
