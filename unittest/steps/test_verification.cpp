// `package gpu verify` finds rounding errors where there are some, and leaves the run alone.

#include <gmock/gmock.h>

#include <regex>

#include "unittest/steps/trajectory.h"
#include "unittest/support/lammps_versions.h"

namespace tessera::test {
namespace {

using testing::AllOf, testing::Each, testing::Gt, testing::HasSubstr, testing::Lt, testing::SizeIs;

std::vector<std::string> verifying(Precision precision, const std::string& interval) {
  std::vector<std::string> arguments = gpu_arguments(precision);
  arguments.insert(arguments.end(), {"verify", interval});
  return arguments;
}

// Of force, energy and virial, for each check.
std::vector<double> errors_in(const Simulation& simulation) {
  const std::regex error(R"((force|energy|virial) (\S+) \(of)");
  const std::string log = simulation.log();
  std::vector<double> errors;
  for (std::sregex_iterator found(log.begin(), log.end(), error), end; found != end; ++found) {
    errors.push_back(std::stod((*found)[2]));
  }
  return errors;
}

using Verification = DeviceTest;

TEST_F(Verification, FindsOnlyRoundingInDouble) {
  const std::string crystal =
      "units metal\n" + small_melt() + "change_box all x scale 4.6 y scale 4.6 z scale 4.6 remap\n";
  const std::string water_model = water(3, 3, 3) + "pair_modify table 0\n";
  for (const std::string& system : {
           peptide(),
           small_melt() + "pair_style hybrid lj/cut 2.5 lj/cut/opt 2\npair_coeff 1 * lj/cut 1 1\n"
                          "pair_coeff 2 2 lj/cut/opt 1 0.9\n",
           crystal + "pair_style tersoff\npair_coeff * * Si.tersoff Si Si\n",
           crystal + "pair_style eam\npair_coeff * * Cu_u3.eam\n",
           water_model + "kspace_style ewald 1e-4\nunfix md\n"
                         "fix md all npt temp 300 300 100 iso 1 1 1000\n",
           water_model + "pair_style lj/cut/tip4p/long 1 2 1 1 0.15 6\npair_coeff 1 1 0.16 3.15\n"
                         "pair_coeff * 2 0 1\nkspace_style pppm/tip4p 1e-4\n",
       }) {
    Simulation simulation(verifying(Precision::kDouble, "2"));
    simulation.execute(system + "\nrun 4");
    EXPECT_THAT(errors_in(simulation), AllOf(SizeIs(6), Each(Lt(1e-9)))) << system;
  }
}

TEST_F(Verification, SeesTheErrorOfMixedPrecision) {
  Simulation simulation(verifying(Precision::kMixed, "3"));
  simulation.execute(small_melt() + "run 4");
  EXPECT_THAT(errors_in(simulation), AllOf(SizeIs(3), Each(AllOf(Gt(1e-10), Lt(1e-4)))));
  EXPECT_THAT(simulation.log(), HasSubstr("Tessera step: resident"));
}

TEST_F(Verification, LeavesTheTrajectoryAlone) {
  const auto transcript = [](Simulation&& simulation) {
    start_transcript();
    simulation.execute(small_melt() + "unfix md\nfix md all npt temp 2 2 0.2 aniso 4 4 1\n" +
                       thermo_output("f_md") + "run 30");
    return read_transcript(simulation);
  };
  const Snapshot expected = transcript(Simulation());
  for (const char* interval : {"1", "7"}) {
    expect_close(transcript(Simulation(verifying(Precision::kDouble, interval))), expected,
                 kDoubleTolerance);
  }
}

const OnlyWithPackage kDpd("DPD-BASIC", "Verification.RefusesWhatItCannotCheck");

TEST_F(Verification, RefusesWhatItCannotCheck) {
  Simulation simulation(verifying(Precision::kMixed, "1"));
  EXPECT_THAT(simulation.error_from(small_melt() + "comm_modify vel yes\npair_style dpd 1 1 7\n"
                                                   "pair_coeff * * 25 4.5\nrun 1"),
              HasSubstr("cannot check a pair style that draws noise"));
  EXPECT_THAT(Simulation().error_from("package gpu 1 verify -1"), HasSubstr("verify must be"));
}

TEST_F(Verification, BuildsItsOwnListsWhateverTheScriptAsks) {
  Simulation simulation(verifying(Precision::kDouble, "1"));
  simulation.execute("package gpu 1 neigh no\n" + small_melt() + "run 1");
  EXPECT_THAT(simulation.log(), HasSubstr("neigh has no effect with verify"));
  EXPECT_THAT(errors_in(simulation), AllOf(SizeIs(3), Each(Lt(1e-10))));
}

}  // namespace
}  // namespace tessera::test
