// However a run ends, each rank is left with atoms that LAMMPS can write out and go on with.

#include <gmock/gmock.h>

#include "library.h"
#include "unittest/ranks/scenes.h"
#include "unittest/steps/trajectory.h"

namespace tessera::test {
namespace {

std::string flying_molecules() { return ethanol() + kShakeEthanol + drift(60); }

std::string resumed_molecules() {
  return std::string(R"(
      read_restart flight.restart
      neighbor 1.0 bin
      neigh_modify every 1 delay 0 check yes
      fix md all nve
  )") + kShakeEthanol +
         full_output() + "run 30";
}

const char* const kHalt = R"(
    variable now equal step
    fix stop all halt 7 v_now > 20 error continue
    run 100
    unfix stop)";

std::vector<RunCase> cases() {
  const std::string no_setup = "run 13 post no\nrun 17 pre no post no\nrun 1 pre no\nrun 29 pre no";
  return {
      {"NoSetup",
       {flying_molecules(), full_output(), no_setup},
       "",
       expect_most_atoms_changed_rank},
      {"NoSetupWithMesh", {salt(2, 2, 2), kBisect, drift(60), full_output(), no_setup}},
      // write_restart would move atoms without their forces, had the last step not been a rebuild.
      {"NoSetupAfterRestartFile",
       {flying_molecules(), "neigh_modify check no", full_output(), "run 23",
        "write_restart flight.restart", "run 37 pre no"}},
      {"Halt",
       {flying_molecules(), full_output(), kHalt, "write_restart flight.restart", "run 30", "clear",
        resumed_molecules()}},
  };
}

INSTANTIATE_TEST_SUITE_P(Interruptions, Trajectory, in_double(on_both_layouts(cases())), run_name);

class Interruption : public DeviceTest {
 protected:
  const std::vector<std::string> resident_ = resident_arguments(Precision::kDouble);
};

TEST_F(Interruption, RestartInMidRunPassesBetweenCpuAndGpu) {
  const auto continued = [](Simulation&& writer, Simulation&& reader) {
    writer.execute(flying_molecules() + kBisect +
                   "restart 35 flight.restart other.restart\nrun 40");
    start_transcript();
    reader.execute(resumed_molecules());
    return read_transcript(reader);
  };
  const Snapshot expected = continued(Simulation(), Simulation());
  expect_close(continued(Simulation(resident_), Simulation()), expected, kDoubleTolerance);
  expect_close(continued(Simulation(), Simulation(resident_)), expected, kDoubleTolerance);
}

// In free flight the result is known however many steps the time was enough for.
TEST_F(Interruption, TimeoutStopsAllRanksOnOneStep) {
  Simulation gpu(resident_);
  gpu.execute(melt(3, 3, 3) + "pair_coeff * * 0 1");
  observe(gpu);
  gpu.execute("run 0");
  const Snapshot start = take_snapshot(gpu);
  const auto expect_free_flight = [&](Simulation& simulation) {
    observe(simulation);
    simulation.execute("run 10");
    const double time = 0.005 * lammps_get_thermo(simulation.lammps(), "step");
    Quantity flown = start.at("position");
    for (size_t i = 0; i < flown.values.size(); ++i) {
      flown.values[i] += time * start.at("velocity").values[i];
    }
    expect_close(take_snapshot(simulation), {{"position", flown}}, kDoubleTolerance);
  };

  gpu.execute(R"(
      timer timeout 1 every 10
      run 2000000000
      timer timeout off
      write_restart timeout.restart)");
  EXPECT_THAT(gpu.log(), testing::HasSubstr("Wall time limit reached"));
  expect_free_flight(gpu);

  Simulation cpu;
  cpu.execute("read_restart timeout.restart\nneigh_modify every 1 delay 0\nfix md all nve");
  expect_free_flight(cpu);
}

}  // namespace
}  // namespace tessera::test
