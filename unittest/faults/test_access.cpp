// Every test runs with the host's stale atoms poisoned. These show that it finds a wrong row of the
// access table.
#include <gmock/gmock.h>

#include "atom.h"
#include "compute.h"
#include "modify.h"
#include "unittest/steps/trajectory.h"
#include "update.h"

namespace tessera::test {
namespace {

using LAMMPS_NS::Compute;

// The sum of the squared forces along x.
struct ReadsForces final : Compute {
  ReadsForces(LAMMPS_NS::LAMMPS* lmp, int count, char** words) : Compute(lmp, count, words) {
    scalar_flag = 1;
    extscalar = 0;
  }
  void init() override {}
  double compute_scalar() override {
    invoked_scalar = update->ntimestep;
    scalar = 0;
    for (int i = 0; i < atom->nlocal; ++i) scalar += atom->f[i][0] * atom->f[i][0];
    MPI_Allreduce(MPI_IN_PLACE, &scalar, 1, MPI_DOUBLE, MPI_SUM, world);
    return scalar;
  }
};

Snapshot output_of(Simulation&& simulation, const std::string& style) {
  (*simulation.lammps()->modify->compute_map)[style] = [](LAMMPS_NS::LAMMPS* lmp, int count,
                                                          char** words) -> Compute* {
    return new ReadsForces(lmp, count, words);
  };
  start_transcript();
  simulation.execute(small_melt() + "compute planted all " + style + thermo_output("c_planted") +
                     "run 20");
  return read_transcript(simulation);
}

using AccessTable = DeviceTest;

TEST_F(AccessTable, AClassWithoutARowGetsEverything) {
  expect_close(output_of(Simulation(resident_arguments(Precision::kDouble)), "unheard/of"),
               output_of(Simulation(), "unheard/of"), kDoubleTolerance);
}

// The row of this style has the velocities alone. The first and the last step have all fields.
TEST_F(AccessTable, AWrongRowReadsPoison) {
  using namespace testing;
  const Snapshot output = output_of(Simulation(resident_arguments(Precision::kDouble)), "ke");
  EXPECT_THAT(output.at("thermo c_planted").values, ElementsAre(Gt(0), IsNan(), Gt(0)));
}

}  // namespace
}  // namespace tessera::test
