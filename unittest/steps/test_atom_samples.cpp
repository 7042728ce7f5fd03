// Fix ave/atom and store/state, whose samples stay on the device until something reads them.

#include <gmock/gmock.h>

#include "unittest/steps/trajectory.h"

namespace tessera::test {
namespace {

// The atoms cross subdomains and the box's faces between two samples.
const char* const kDrift = "velocity all set 12 -9 10 sum yes units box\n";

const char* const kInputs = R"(
    compute ke all ke/atom
    compute pe even pe/atom
    compute stress all stress/atom NULL
    variable power atom fx*vx+c_ke*step)";

const char* const kAverages = R"(
    fix many odd ave/atom 4 3 20 vx fy c_ke c_stress[*] v_power
    fix one all ave/atom 2 10 20 c_pe)";

std::string every_20(const std::string& columns) {
  return thermo_output() + "\ndump means all custom 20 output/means id " + columns +
         "\ndump_modify means sort id format float %.15g\n";
}

std::vector<RunCase> cases() {
  return {
      {"AveragesOverRuns",
       {small_melt(), kTwoGroups, kDrift, kInputs, kAverages, every_20("f_many[*] f_one"), R"(
            dump between all custom 7 output/between id c_ke
            dump_modify between sort id format float %.15g)",
        "run 35", "run 25"}},
      {"AveragesThroughHostRebuilds",
       {"boundary p p s\natom_modify sort 1 2", small_melt(), kTwoGroups, kInputs, kAverages, R"(
            fix shuffle all balance 6 0.9 shift x 5 1.0)",
        every_20("f_many[*] f_one"), "run 40"}},
      {"StoredKeywords",
       {"atom_modify map yes", small_melt(),
        "change_box all triclinic xy final 1.1 remap units box", kTwoGroups, kDrift,
        R"(
            run 0
            fix then odd store/state 7 id type mass x yu vz fx
            fix mean all ave/atom 5 2 10 z
            compute sum all reduce sum f_then[5]
            variable first equal F_then[5][6])",
        kFixedSchedule, full_output("c_sum v_first", "f_then[*] f_mean"), "run 50"}},
      // The CPU invokes a compute anew only after an output.
      {"StoredComputes",
       {small_melt(), kTwoGroups, kDrift, kInputs, "fix then odd store/state 10 c_ke v_power",
        full_output("", "f_then[*]"), "dump_modify atoms every 25\nrun 50"}},
      {"InputOfTheHost",
       {small_melt(), coordination_on_cpu("1.5") + "fix mean all ave/atom 5 2 10 c_near x",
        kFixedSchedule, every_20("f_mean[*]"), "run 20"},
       "an input or option that only the host has"},
  };
}

INSTANTIATE_TEST_SUITE_P(AtomSamples, Trajectory, in_double(cases()), run_name);
INSTANTIATE_TEST_SUITE_P(AtomSamplesInFloat, Trajectory,
                         testing::Values(RunParameters{cases()[0], Precision::kMixed}), run_name);

using AtomSample = DeviceTest;

// An average of one sample is what store/state means to keep.
TEST_F(AtomSample, StoredComputeIsFreshBetweenOutputs) {
  const auto sum_after = [](Simulation& simulation, const std::string& fix) {
    simulation.execute(small_melt() + "compute pe all pe/atom\nfix kept all " + fix + R"( c_pe
        compute sum all reduce sumsq f_kept
        thermo_style custom step c_sum
        run 12)");
    return Snapshot{{"sum", read_transcript(simulation).at("thermo c_sum")}};
  };
  start_transcript();
  Simulation cpu;
  Simulation gpu(resident_arguments(Precision::kDouble));
  expect_close(sum_after(gpu, "store/state 4"), sum_after(cpu, "ave/atom 4 1 4"), kDoubleTolerance);
  EXPECT_THAT(gpu.log(), testing::HasSubstr("fix store/state evaluates its computes each time"));
}

}  // namespace
}  // namespace tessera::test
