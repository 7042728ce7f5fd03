// When a run is resident, and how little the host does then.

#include <gmock/gmock.h>

#include "lammps.h"
#include "library.h"
#include "unittest/steps/trajectory.h"
#include "unittest/steps/without_suffix.h"
#include "unittest/support/one_rank_only.h"

namespace tessera::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

const char* const kManyObstacles = R"(
    dihedral_style none
    variable size equal 1+0*temp
    suffix off
    pair_style hybrid/scaled v_size lj/cut/coul/msm 6
    suffix on
    pair_coeff * * lj/cut/coul/msm 0.1 2
    kspace_style msm 1e-2
    kspace_modify pressure/scalar no
    fix keep all store/force
    run 1)";

auto names_every_obstacle() {
  return AllOf(HasSubstr("pair_style hybrid/scaled with lj/cut/coul/msm"),
               HasSubstr("with variable size"), testing::Not(HasSubstr("fix ")));
}

using StepMode = DeviceTest;

TEST_F(StepMode, OffloadNamesEveryCause) {
  Simulation gpu({"-sf", "gpu"});
  gpu.execute(ethanol() + kManyObstacles);
  EXPECT_THAT(gpu.log_lines("Tessera step: offload ("),
              testing::ElementsAre(names_every_obstacle()));
}

TEST_F(StepMode, InsistingOnResidentListsEveryObstacle) {
  Simulation gpu(resident_arguments(Precision::kMixed));
  EXPECT_THAT(gpu.error_from(ethanol() + kManyObstacles), names_every_obstacle());
  gpu.execute("kspace_style none\npair_style lj/cut 6\npair_coeff * * 0.1 2\nrun 1");
  EXPECT_THAT(gpu.log_lines("Tessera step:"), testing::ElementsAre("Tessera step: resident"));
}

TEST_F(StepMode, LogNamesAllThatUsesTheHost) {
  Simulation gpu({"-sf", "gpu"});
  gpu.execute(ethanol() + without_suffix("angle_style cosine/delta") + R"(
      angle_coeff * 10 109.5
      fix keep all store/force
      fix bath all nvt temp 300 300 100 tchain 20
      unfix md
      fix say all print 5 "$(temp) K" screen no
      dump frames all atom 4 frames.dump
      run 20)");
  EXPECT_THAT(gpu.log_lines("Tessera runs on the host:"),
              testing::ElementsAre(AllOf(HasSubstr("angle_style cosine/delta"),
                                         HasSubstr("fix keep store/force"),
                                         HasSubstr("fix bath nvt with a chain longer than 16"))));
  const std::string log = gpu.log();
  const std::string table = log.substr(log.find("Tessera host time"));
  for (const char* row :
       {"angle_style cosine/delta +20 +[0-9.]+  use styles that have a /gpu form",
        "fix keep store/force +20 ", "fix bath nvt +20 +[0-9.]+  do without a chain",
        "fix say print +4 ", "dump frames atom +5 ", "thermo output +1 "})
    EXPECT_THAT(table, testing::ContainsRegex(row));
}

TEST_F(StepMode, ShortRunsLeaveNoStaleGhosts) {
  Simulation gpu({"-sf", "gpu"});
  const auto ghosts = [&] { return lammps_extract_setting(gpu.lammps(), "nghost"); };
  gpu.execute("atom_modify map array\n" + small_melt() + "run 5 post no");
  EXPECT_GT(ghosts(), 0);
  gpu.execute("run 5 pre no post no");
  EXPECT_EQ(ghosts(), 0);
  gpu.execute("run 5 pre no");
  EXPECT_GT(ghosts(), 0);
  gpu.execute("compute near all ave/sphere/atom\nrun 0\nrun 5 pre no post no");
  EXPECT_GT(ghosts(), 0);
}

TEST_F(StepMode, InsistingOnResidentRefusesRespa) {
  Simulation gpu(resident_arguments(Precision::kMixed));
  EXPECT_THAT(gpu.error_from(small_melt() + "run_style respa 2 2\nrun 1"),
              HasSubstr("run_style respa"));
}

TEST_F(StepMode, UnknownModeIsRefused) {
  EXPECT_THAT(Simulation().error_from("package gpu 1 step sometimes"),
              AllOf(HasSubstr("auto, resident or offload"), HasSubstr("sometimes")));
}

TEST_F(StepMode, TimeoutEndsResidentRun) {
  // In free flight the result is known however many steps the time was enough for.
  Simulation gpu(resident_arguments(Precision::kDouble));
  gpu.execute(melt(2, 2, 2) + R"(
      pair_coeff * * 0 1
      velocity all set 0.01 0 0 units box
      variable start equal $(xcm(all,x))
      variable flown equal xcm(all,x)-v_start
      timer timeout 1 every 10
      run 2000000000)");
  const double steps = lammps_get_thermo(gpu.lammps(), "step");
  EXPECT_THAT(gpu.log(), HasSubstr("Wall time limit reached"));
  EXPECT_LT(steps, 2e9);
  EXPECT_NEAR(lammps_eval(gpu.lammps(), "v_flown"), steps * 0.005 * 0.01, 1e-8);
}

// The calls in a row of the time table of one more run.
int calls_in(Simulation& gpu, const std::string& run, const std::string& row) {
  gpu.execute(run);
  return std::stoi(gpu.log_lines(row).back().substr(row.size()));
}

class HostTraffic : public DeviceTest, public testing::WithParamInterface<RunParameters> {
 protected:
  void SetUp() override {
    DeviceTest::SetUp();
    if (IsSkipped()) return;
    gpu_ = std::make_unique<Simulation>(resident_arguments(std::get<Precision>(GetParam())));
    for (const std::string& piece : std::get<RunCase>(GetParam()).script) gpu_->execute(piece);
    // The first run also allocates.
    gpu_->execute("neigh_modify every 1000 check no\nrun 8");
  }

  std::unique_ptr<Simulation> gpu_;
};

const OneRankOnly kWaits("*.PlainStepsAddNoWaits/*", "the host waits for each halo that it sends");

TEST_P(HostTraffic, PlainStepsAddNoWaits) {
  const int short_run = calls_in(*gpu_, "run 8", "waits by the host");
  EXPECT_GT(short_run, 0);
  // Set-up may regrow a buffer in the earlier run only. A wait on each step would add 22.
  EXPECT_LE(calls_in(*gpu_, "run 30", "waits by the host"), short_run);
}

TEST_P(HostTraffic, GlobalValuesDownloadNoAtoms) {
  // An atom that changes ranks in only one of the runs would add a download.
  gpu_->execute("timestep $(dt/1000)\nrun 8");
  const int silent = calls_in(*gpu_, "run 8", "download");
  gpu_->execute(thermo_output("econserve enthalpy") + R"(
      thermo 2
      variable work equal press*vol
      fix mean all ave/time 1 2 2 c_thermo_temp c_thermo_pe v_work
      fix say all print 3 "$(step) $(temp) ${work}" screen no
      variable heat equal temp
      fix stop all halt 2 v_heat > 1e9)");
  EXPECT_EQ(calls_in(*gpu_, "run 8", "download"), silent);
  EXPECT_GT(calls_in(*gpu_, thermo_output("fmax") + "thermo 2\nrun 8", "download"), silent);
}

std::vector<RunCase> systems() {
  return {{"Melt", {small_melt(), "fix bath all langevin 2 2 1 81 zero yes tally yes"}},
          {"SmallFixes",
           {small_melt(), "variable push equal ramp(0,1)\nfix even all aveforce v_push NULL NULL",
            "fix still all momentum 2 linear 1 1 1 angular\nfix self all spring/self 1"}},
          {"Tensile",
           {small_melt(), "unfix md\nfix md all npt temp 2 2 0.2 y 0 0 1 z 0 0 1",
            "fix pull all deform 1 x erate 0.1\nfix heat all temp/csvr 2 2 1 87"}},
          {"Water",
           {water(3, 3, 3), "fix rigid all shake 1e-6 20 0 b 1 a 1",
            "unfix md\nfix md all npt temp 300 300 100 iso 1 1 1000"}}};
}

INSTANTIATE_TEST_SUITE_P(Resident, HostTraffic, in_both_precisions(systems()), run_name);

}  // namespace
}  // namespace tessera::test
