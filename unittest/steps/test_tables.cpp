// Pair table: its four forms, and the distances outside a table.

#include <gmock/gmock.h>

#include "unittest/steps/trajectory.h"
#include "unittest/support/variant.h"

namespace tessera::test {
namespace {

// From the pair style at hand. If the file exists, its section comes again and is ignored.
std::string tabulate(const std::string& types, const std::string& range, const std::string& name,
                     const std::string& charges = "") {
  return "pair_write " + types + " 400 r " + range + " " + name + ".table " + name + " " + charges +
         "\n";
}

std::string melt_and_tables() {
  return small_melt() + tabulate("1 1", "0.6 2.5", "LARGE") + tabulate("2 2", "0.5 2.4", "SMALL");
}

std::vector<RunCase> cases() {
  return {
      // Coarse tables, so that each form has its own results. The second run has a new one.
      within_in_double(
          1e-6, {"FourForms",
                 {melt_and_tables(), R"(
            pair_style hybrid/overlay table lookup 900 table linear 90 table spline 30 table bitmap 8
            pair_coeff 2 2 table 1 SMALL.table SMALL
            pair_coeff 1 2 table 2 SMALL.table SMALL 2.1
            pair_coeff 1 * table 3 LARGE.table LARGE 1.9
            pair_coeff 1 1 table 4 LARGE.table LARGE 2.3)",
                  full_output(), "run 10", "pair_coeff 1 1 table 4 SMALL.table SMALL", "run 10"}}),
      {"BesideAMeshWithSpecialPairs",
       {chains(2, 3, 3), "kspace_modify gewald 0.35 mesh 12 12 12",
        tabulate("1 1", "0.8 6.5", "LIKE", "0.4 0.4"),
        tabulate("2 3", "0.8 6.5", "UNLIKE", "0.4 -0.3"), R"(
            pair_style table spline 2000 ewald pppm
            pair_coeff * * UNLIKE.table UNLIKE
            pair_coeff 1 1 LIKE.table LIKE
            timestep 0.5)",
        full_output(), "run 10"}},
  };
}

INSTANTIATE_TEST_SUITE_P(PairTable, Trajectory, in_both_precisions(cases()), run_name);

class TableEnds : public DeviceTest, public testing::WithParamInterface<Precision> {};

// The atoms start beyond the cutoff, and are too heavy to be slowed down.
TEST_P(TableEnds, RunStopsAtTheFirstStepBelowTheTable) {
  const std::string script = R"(
      region space block 0 9 0 9 0 9
      create_box 1 space
      create_atoms 1 single 3 4 4
      create_atoms 1 single 5.55 4 4
      mass 1 1e6
      set atom 1 vx 20
      pair_style lj/cut 2.5
      pair_coeff 1 1 1 1
      neigh_modify every 1 delay 0 check yes
      fix md all nve
      )" + tabulate("1 1", "1.0 2.5", "SHORT");
  for (const Variant& variant : usual_variants(GetParam())) {
    for (const std::string form : {"linear 100", "bitmap 8"}) {
      GpuSimulation gpu(variant);
      gpu.execute(script);
      gpu.execute("pair_style table " + form + "\npair_coeff 1 1 SHORT.table SHORT");
      EXPECT_THAT(gpu.error_from("run 30"),
                  testing::HasSubstr("Pair distance < table inner cutoff at step 16."))
          << variant << ", " << form;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(PairTable, TableEnds, both_precisions(), [](const auto& info) {
  return "Dimer_" + testing::PrintToString(info.param);
});

}  // namespace
}  // namespace tessera::test
