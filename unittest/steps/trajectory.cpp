#include "unittest/steps/trajectory.h"

#include "unittest/support/ranks.h"
#include "unittest/support/variant.h"

namespace tessera::test {
namespace {

Snapshot transcript_of(Simulation& simulation, const RunCase& run_case) {
  start_transcript();
  for (const std::string& piece : run_case.script) {
    EXPECT_EQ(simulation.error_from(piece), "no error");
    if (failed_on_any_rank()) return {};
  }
  if (run_case.check) run_case.check(simulation);
  return read_transcript(simulation);
}

Tolerance tolerance_of(const RunCase& run_case, Precision precision) {
  const double bound =
      precision == Precision::kMixed ? run_case.mixed_tolerance : run_case.double_tolerance;
  return {bound, bound};
}

}  // namespace

TEST_P(Trajectory, FollowsCpu) {
  const auto& [run_case, precision] = GetParam();
  Simulation cpu;
  const Snapshot expected = transcript_of(cpu, run_case);
  ASSERT_EQ(expected.count("thermo Step"), 1U);

  for (const Variant& variant : run_case.variants(precision)) {
    // Offloaded fixes are the CPU's, whatever the precision.
    if (variant.step == Step::kOffload && precision == Precision::kMixed) continue;
    SCOPED_TRACE(variant);
    GpuSimulation gpu(variant);
    const Snapshot actual = transcript_of(gpu, run_case);
    if (failed_on_any_rank()) return;
    gpu.expect_step_mode(run_case.obstacle);
    expect_close(actual, expected, tolerance_of(run_case, precision));
  }
}

}  // namespace tessera::test
