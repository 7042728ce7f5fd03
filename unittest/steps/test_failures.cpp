// A run that goes wrong stops as it does on the CPU: with the same message, on the same step, and
// with all earlier output written.

#include <gmock/gmock.h>

#include "lammps.h"
#include "unittest/steps/trajectory.h"
#include "unittest/support/one_rank_only.h"
#include "unittest/support/variant.h"
#include "update.h"

namespace tessera::test {
namespace {

using testing::ContainsRegex;

struct Failure {
  std::string name;
  std::string script;
  std::string message;
  // LAMMPS reports lost atoms with the thermo output, and names no step.
  bool names_step = true;
};

std::ostream& operator<<(std::ostream& out, const Failure& failure) { return out << failure.name; }

std::string fene_dimer(const std::string& speed) {
  return R"(
      atom_style bond
      special_bonds fene
      region space block 0 12 0 12 0 12
      create_box 1 space bond/types 1 extra/bond/per/atom 1 extra/special/per/atom 1
      create_atoms 1 single 5 5 5
      create_atoms 1 single 5.9 5.3 5.1
      create_bonds single/bond 1 1 2
      mass 1 1
      pair_style lj/cut 4
      pair_coeff 1 1 1 1
      bond_style fene
      bond_coeff 1 30 1.5 1 1
      neigh_modify every 1 delay 0 check yes
      fix md all nve
      set atom 2 vx )" +
         speed + "\n";
}

// The molecules start clear of the top face and drift through it.
std::string leaving_molecules() {
  return "boundary p p f\n" + water(3, 3, 3) + kFixedSchedule + R"(
      kspace_style none
      pair_style lj/cut 6.0
      pair_coeff * * 0.01 1.0
      change_box all z delta -1 1 units box
      velocity all set NULL NULL 0.1 sum yes units box
)";
}

std::vector<Failure> failures() {
  const std::string rising_melt = "boundary p p f\n" + small_melt() +
                                  "change_box all z delta -1 2 units box\n"
                                  "velocity all set NULL NULL 8 sum yes units box\n";
  return {
      {"LostAtoms",
       "boundary p p f\n" + small_melt() + kFixedSchedule +
           "change_box all z delta -1 0.5 units box\nvelocity all set NULL NULL 3 sum yes units "
           "box",
       "Lost atoms: original 144 current 1[0-9]+", false},
      {"MissingBondAtoms", leaving_molecules(), "Bond atoms? .*missing"},
      {"MissingShakeAtoms", leaving_molecules() + "fix rigid all shake 1e-12 200 0 b 1 a 1",
       "Shake atoms .*missing"},
      {"BrokenFeneBond", fene_dimer("100"), "Bad FENE bond"},
      {"WallPassed", rising_melt + "fix wall all wall/harmonic zhi 5.5 0.1 0 1 units box",
       "Particle on or inside fix wall surface"},
      {"WallOfRegionPassed",
       rising_melt + "region low plane 0 0 5.5 0 0 -1 units box\n"
                     "fix wall all wall/region low harmonic 0.1 0 1",
       "Particle outside surface of region"},
      {"NonFinitePressure",
       small_melt() + "unfix md\nfix md all nph iso 4 4 1\nreset_timestep 1\nfix kick all addforce "
                      "1e200 0 0 every 23",
       "Non-numeric pressure"},
  };
}

const OneRankOnly kMissingAtoms("*FailingRun.*/Missing*", "the ERROR of one rank ends the job");
const OneRankOnly kBrokenBond("*FailingRun.*/BrokenFeneBond", "the ERROR of one rank ends the job");

const OneRankOnly kWalls("*FailingRun.*/Wall*", "on the CPU the ERROR of one rank ends the job");

class FailingRun : public DeviceTest, public testing::WithParamInterface<Failure> {};

TEST_P(FailingRun, StopsLikeTheCpu) {
  const Failure& failure = GetParam();
  const std::string script =
      failure.script + full_output() + "dump_modify atoms every 3\nthermo 2\nrun 100";
  Simulation cpu;
  start_transcript();
  ASSERT_THAT(cpu.error_from(script), ContainsRegex(failure.message));
  const Snapshot expected = read_transcript(cpu);
  const auto step = cpu.lammps()->update->ntimestep;
  ASSERT_GT(step, 3);

  for (const Variant& variant : usual_variants(Precision::kDouble)) {
    SCOPED_TRACE(variant);
    GpuSimulation gpu(variant);
    start_transcript();
    const std::string error = gpu.error_from(script);
    EXPECT_THAT(error, ContainsRegex(failure.message));
    // An offloaded fix is the CPU's, and so is its message.
    if (failure.names_step && variant.step == Step::kAuto) {
      EXPECT_THAT(error, ContainsRegex("step " + std::to_string(step) + "[^0-9]"));
    }
    EXPECT_EQ(gpu.lammps()->update->ntimestep, step);
    expect_close(read_transcript(gpu), expected, kDoubleTolerance);
    gpu.expect_step_mode();
  }
}

// With no output the host is far ahead of the device when that halts.
TEST_P(FailingRun, NamesTheStepWithoutOutput) {
  const Failure& failure = GetParam();
  Simulation cpu;
  Simulation gpu(resident_arguments(Precision::kMixed));
  const std::string script = failure.script + "\nrun 40";
  ASSERT_THAT(cpu.error_from(script), ContainsRegex(failure.message));
  const auto step = cpu.lammps()->update->ntimestep;
  const std::string error = gpu.error_from(script);
  EXPECT_THAT(error, ContainsRegex(failure.message));
  if (failure.names_step) {
    EXPECT_THAT(error, ContainsRegex("step " + std::to_string(step) + "[^0-9]"));
  }
  EXPECT_EQ(gpu.lammps()->update->ntimestep, step);
}

INSTANTIATE_TEST_SUITE_P(BadInput, FailingRun, testing::ValuesIn(failures()),
                         [](const auto& info) { return info.param.name; });

// The step, the two atoms and the length of each warning.
Snapshot fene_warnings(Simulation& simulation) {
  const std::string start = "FENE bond too long:";
  simulation.execute(fene_dimer("20") + "thermo 10\nrun 60");
  std::vector<double> numbers;
  for (const std::string& line : simulation.log_lines(start)) {
    const std::vector<std::string> parts = words(line.substr(line.find(start) + start.size()));
    for (size_t i = 0; i < 4; ++i) numbers.push_back(std::stod(parts.at(i)));
  }
  EXPECT_FALSE(numbers.empty());
  return {{"warnings", global_quantity(numbers)}};
}

using LongFeneBond = DeviceTest;

const OneRankOnly kWarnings("LongFeneBond.*", "the log has only the first rank's warnings");

TEST_F(LongFeneBond, WarnsOnTheCpuSteps) {
  Simulation cpu;
  const Snapshot expected = fene_warnings(cpu);
  for (const Variant& variant : usual_variants(Precision::kDouble)) {
    SCOPED_TRACE(variant);
    GpuSimulation gpu(variant);
    // The length is printed with six decimals.
    expect_close(fene_warnings(gpu), expected, {1e-6, 1e-6});
    gpu.expect_step_mode();
  }
}

TEST_F(LongFeneBond, CountsTheWarningsThatDoNotFit) {
  Simulation cpu;
  Simulation gpu(resident_arguments(Precision::kDouble));
  const auto printed_warnings = [](Simulation& simulation) {
    simulation.execute(fene_dimer("20") + "run 60");
    return simulation.log_lines("FENE bond too long:").size();
  };
  const size_t left_out = printed_warnings(cpu) - printed_warnings(gpu);
  EXPECT_EQ(gpu.log_lines(" " + std::to_string(left_out) + " more such warnings").size(), 1U);
}

}  // namespace
}  // namespace tessera::test
