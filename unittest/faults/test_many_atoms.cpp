// Systems large enough that the host's threads share the atoms, or that these cross the bus in
// pieces.

#include "unittest/faults/kinds.h"
#include "unittest/runs/whole_run.h"
#include "unittest/support/one_rank_only.h"
#include "unittest/support/systems.h"

namespace tessera::test {
namespace {

// The cutoffs are short, to keep the host back end quick.
std::vector<RunCase> cases() {
  return {
      {"OnGroup", {melt(37, 37, 37), R"(
            pair_style lj/cut 1.3
            pair_coeff * * 1.0 1.0
            group most id 1:1000000:3
            group most type 1
            unfix md
            fix md most nve
            run 2)"}},
      {"UploadedInParts", {melt(17, 17, 17), "pair_style lj/cut 1.3\npair_coeff * * 1 1\nrun 2"}},
      {"Ellipsoids",
       {ellipsoids(2), "pair_style gayberne 1 3 1 2.1\npair_coeff * * 1 1 1 0.5 0.2 1 0.5 0.2",
        "replicate 13 13 12", "run 1"}},
  };
}

const OneRankOnly kShares("ManyAtoms/*", "each rank would have too few atoms for two threads");

INSTANTIATE_TEST_SUITE_P(ManyAtoms, WholeRun, in_double(on_both_layouts(cases())), run_name);

}  // namespace
}  // namespace tessera::test
