// Fix rattle. The hydrogens of ethanol() make clusters of all four kinds.

#include <gmock/gmock.h>

#include "unittest/steps/trajectory.h"

namespace tessera::test {
namespace {

const char* const kRattle = "fix rigid all rattle 1e-12 200 0 b 2 3 a 2\n";

// The CPU is right only for clusters that cross no periodic boundary. The middle of this box, where
// ranks meet, goes through molecules.
std::string clear_of_boundaries() {
  return ethanol() + R"(
      displace_atoms all move 2 3 2 units box
      change_box all x delta -2 8 y delta -2 9 z delta -2 8 units box
)";
}

std::vector<RunCase> cases() {
  const std::string molecules = clear_of_boundaries();
  const std::string output = full_output("econserve");
  return {
      {"WithItsVirial",
       {molecules, "fix masses all property/atom rmass ghost yes",
        "variable mass atom 4+id%5\nset group all mass v_mass", kRattle,
        "timestep 2\ncompute virial all pressure NULL fix\ncompute stress all stress/atom NULL fix",
        full_output("c_virial[*]", "c_stress[*]"), "run 50"}},
      {"AfterThermostat",
       {molecules, "unfix md\nfix md all nvt temp 400 400 50", kRattle, output, "run 50"}},
      // The only order that LAMMPS allows, in which the constraints' forces soon grow without end.
      {"BeforeBarostat",
       {molecules, kRattle, "unfix md\nfix md all npt temp 400 400 50 aniso 1 1 300", output,
        "run 6"}},
      // A bath at zero temperature has no noise.
      {"AfterBathInSeveralRuns",
       {molecules, "fix bath all langevin 0 0 100 17", kRattle, output, "run 20", "run 20 pre no",
        "timestep 2\nrun 10"}},
  };
}

INSTANTIATE_TEST_SUITE_P(Rattle, Trajectory, in_both_precisions(with_cancelling_sums(cases())),
                         run_name);

Snapshot thermo_after_shift(Simulation& simulation, const std::string& shift) {
  start_transcript();
  simulation.execute(clear_of_boundaries() +
                     "change_box all triclinic xy final 2.1 yz final 1.7 units box\n"
                     "displace_atoms all move " +
                     shift + " units box\n" + kRattle + thermo_output() + "run 30");
  return read_transcript(simulation);
}

using Rattle = DeviceTest;

TEST_F(Rattle, IsTheSameAcrossPeriodicBoundaries) {
  Simulation cpu;
  const Snapshot expected = thermo_after_shift(cpu, "0 0 0");
  for (const Variant& variant : usual_variants(Precision::kDouble)) {
    SCOPED_TRACE(variant);
    GpuSimulation gpu(variant);
    expect_close(thermo_after_shift(gpu, "-5 -5.5 -5"), expected, kDoubleTolerance);
    gpu.expect_step_mode();
    EXPECT_THAT(gpu.log_lines("crosses a periodic boundary twice"), testing::SizeIs(1));
  }
}

}  // namespace
}  // namespace tessera::test
