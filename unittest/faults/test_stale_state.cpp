// Host code that reads what the device has: fixes in their turn, and a program after an ERROR.

#include <gmock/gmock.h>

#include "atom.h"
#include "domain.h"
#include "lammps.h"
#include "unittest/steps/trajectory.h"
#include "unittest/support/one_rank_only.h"
#include "update.h"

namespace tessera::test {
namespace {

// At a temperature of zero the bath has no noise.
const char* const kBath = "fix bath all langevin 0 0 1 42 tally yes";

std::vector<RunCase> turns() {
  return {
      {"BathTallyAfterHeat",
       // The reader in front leaves every other turn of the source to the host.
       {small_melt(), "fix early all print 2 - screen no", "fix source all heat 3 200", kBath,
        thermo_output("f_bath"), "run 20"}},
      {"BathTallyReadBeforeItsTurn",
       {small_melt(), "variable given equal ecouple",
        "fix early all ave/time 1 1 3 v_given format ' %.17g' file output/early", kBath,
        thermo_output("f_bath"), "run 20"}},
      {"AngularMomentumInAFlow",
       {small_melt(), kFixedSchedule, "change_box all triclinic",
        "fix shear all deform 1 xy erate 0.5 remap v\nfix still all momentum 5 angular rescale",
        thermo_output(), "run 40"}},
      {"BalanceWeightFromAReduction",
       {small_melt(), R"(
            variable speed atom sqrt(vx^2+vy^2+vz^2)
            compute mean all reduce ave v_speed
            variable mean equal c_mean
            variable cost atom 1+v_speed/v_mean
            fix even all balance 5 0.9 shift x 5 1.0 weight var cost)",
        thermo_output(), "run 20"}},
  };
}

INSTANTIATE_TEST_SUITE_P(Turns, Trajectory, in_double(turns()), run_name);

struct Mishap {
  std::string name;
  std::string commands;
  std::string cure;
  // The last whole step before the ERROR.
  int step;
};

std::ostream& operator<<(std::ostream& out, const Mishap& mishap) { return out << mishap.name; }

const Mishap kMishaps[] = {
    {"Halt", "variable now equal step\nfix stop all halt 5 v_now >= 20 error hard", "unfix stop",
     20},
    {"ThermoVariable",
     "variable root equal step+ramp(0,1)+v_late\nvariable late equal logfreq(15-step,2,10)\n"
     "thermo_style custom step v_root\nthermo 10",
     "thermo_style one", 20},
    {"ArgumentOfAFix",
     "variable size equal 12.5-step\nfix nothing all indent 0 sphere 0 0 0 v_size", "unfix nothing",
     12},
};

Snapshot state_of(const Simulation& simulation) {
  const LAMMPS_NS::LAMMPS& lmp = *simulation.lammps();
  return {{"velocities", per_atom_quantity(simulation, lmp.atom->v, 3)},
          {"forces", per_atom_quantity(simulation, lmp.atom->f, 3)},
          {"box", global_quantity({lmp.domain->xprd, lmp.domain->yprd, lmp.domain->zprd})},
          {"step", global_quantity({static_cast<double>(lmp.update->ntimestep)})}};
}

class CaughtError : public DeviceTest, public testing::WithParamInterface<Mishap> {};

TEST_P(CaughtError, LeavesTheWholeStepThatLammpsReports) {
  const Mishap& mishap = GetParam();
  const std::string system = small_melt() + "unfix md\nfix md all npt temp 2 2 0.2 aniso 4 4 1\n";
  Simulation cpu;
  cpu.execute(system + "run " + std::to_string(mishap.step));
  Simulation gpu(resident_arguments(Precision::kDouble));
  ASSERT_NE(gpu.error_from(system + mishap.commands + "\nrun 100"), "no error");
  expect_close(state_of(gpu), state_of(cpu), kDoubleTolerance);

  SCOPED_TRACE("going on, with the state of the barostat");
  cpu.execute("run 10");
  gpu.execute(mishap.cure + "\nrun 10");
  expect_close(state_of(gpu), state_of(cpu), kDoubleTolerance);
}

INSTANTIATE_TEST_SUITE_P(, CaughtError, testing::ValuesIn(kMishaps),
                         testing::PrintToStringParamName());

// The device is still at work on the pairs when the CPU style fails.
using CaughtCpuError = DeviceTest;
const OneRankOnly kOutOfRange("CaughtCpuError.*", "the ERROR of one rank ends the job");

TEST_F(CaughtCpuError, LeavesNothingOfItsStep) {
  const std::string cpu_mesh = "suffix off\nkspace_style pppm 1e-4\nrun 0\n";
  const auto after_mishap = [&](Simulation&& simulation) {
    simulation.execute(salt(2, 2, 2) + "neigh_modify every 1000 check no\n" + cpu_mesh);
    EXPECT_THAT(simulation.error_from("velocity all set 0.5 0 0 units box\nrun 100"),
                testing::HasSubstr("PPPM"));
    simulation.execute(std::string(kTwoGroups) +
                       "displace_atoms odd move 0.1 0.2 0 units box\nrun 0");
    return state_of(simulation);
  };
  expect_close(after_mishap(Simulation(gpu_arguments(Precision::kDouble))),
               after_mishap(Simulation()), kDoubleTolerance);
}

using Explosion = DeviceTest;

TEST_F(Explosion, OfTheBoxIsReportedAsSuch) {
  const std::string pulled = "unfix md\nfix md all nph iso -1e6 -1e6 ";
  for (const std::string& script : {small_melt() + pulled + "5", salt(2, 2, 2) + pulled + "100",
                                    salt(2, 2, 2) + "kspace_style ewald 1e-3\n" + pulled + "100"}) {
    for (const Precision precision : {Precision::kMixed, Precision::kDouble}) {
      EXPECT_THAT(Simulation(resident_arguments(precision)).error_from(script + "\nrun 2000"),
                  testing::HasSubstr("simulation unstable"));
    }
  }
}

TEST_F(Explosion, InwardEndsBeforeTheGhostsFillTheGpu) {
  const std::string crushed =
      small_melt() + "unfix md\nfix crush all deform 1 x trate -40\nrun 200";
  for (const char* mode : {"package gpu 1 step auto\n", "package gpu 1 step offload\n"}) {
    EXPECT_THAT(Simulation(gpu_arguments(Precision::kDouble)).error_from(mode + crushed),
                testing::HasSubstr("The box has collapsed"));
  }
}

}  // namespace
}  // namespace tessera::test
