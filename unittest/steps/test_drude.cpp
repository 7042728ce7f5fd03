// The thermostats of Drude models. Without noise they follow the CPU, and with it they give free
// dipoles their two temperatures.

#include <gmock/gmock.h>

#include <cmath>

#include "library.h"
#include "unittest/runs/polarizable.h"
#include "unittest/steps/trajectory.h"
#include "unittest/support/lammps_versions.h"
#include "unittest/support/one_rank_only.h"

namespace tessera::test {
namespace {

const OnlyWithPackage kPackage("DRUDE", "Drude*");

// Fast enough for dipoles to cross faces, and to change ranks.
const char* const kDrift = "velocity all set 0.05 0.04 0.03 sum yes units box\n";
const char* const kShake = "fix hydrogens atoms shake 1e-12 200 0 b 2\n";

std::string reduced(const std::string& integrator) {
  return "fix direct all drude/transform/direct\n" + integrator + R"(
      fix cold drudes nvt temp 1 1 20
      fix inverse all drude/transform/inverse
  )";
}

RunCase drude(const std::string& name, const std::string& fixes, const std::string& columns = "",
              const std::string& runs = "run 22", const std::string& obstacle = "") {
  return {name, {polarizable(), kTholeLong, fixes, full_output(columns), runs}, obstacle};
}

const char* const kUsualBarostat = R"(
    compute own atoms temp/com
    fix warm atoms npt temp 300 300 50 iso 1 1 500
    fix_modify warm temp own press thermo_press)";

std::vector<RunCase> in_either_precision(const std::string& tables) {
  return {
      drude("Thermostats", tables + kDrift + kShake + reduced("fix warm atoms nvt temp 300 400 50"),
            "f_warm f_cold"),
      drude("ColdBath",
            tables + kDrift + "fix bath all langevin/drude 0 50 1 0 10 2 zero yes\nfix md all nve"),
  };
}

std::vector<Variant> resident_alone(Precision precision) {
  return {usual_variants(precision).front()};
}

// The CPU takes old velocities for a dipole across a face, so there the liquid is moved clear of
// the faces. No output depends on that.
RunCase grouped(const std::string& name, const std::string& fix) {
  const std::string clear =
      "if $(!is_active(package,gpu)) then 'displace_atoms all move 0.5 0.5 0.5'";
  return {name,
          {polarizable(), kTholeLong, clear, kShake, fix, thermo_output("f_md f_md[*]"),
           "run 12\nrun 5"},
          "",
          {},
          resident_alone};
}

std::vector<RunCase> in_double_alone() {
  return {
      drude("Barostat", kShake + reduced(kUsualBarostat), "f_warm", "run 12\nrun 10 pre no"),
      // The CPU's columns of the pressure tensor would have the kinetic part of the step's start.
      drude("TiltedBarostat",
            "change_box all triclinic xy final 1.5 remap units box\nkspace_style pppm 1e-3\n" +
                reduced("fix warm atoms npt temp 300 300 50 tri 1 1 500") +
                "fix_modify warm press thermo_press",
            "",
            "thermo_style custom step temp press pe lx xy f_warm\nthermo_modify format float "
            "%.15g\nrun 10"),
      drude("RigidBarostat", reduced(R"(
          compute own atoms temp/com
          fix warm atoms rigid/npt/small molecule temp 300 300 50 iso 1 1 500
          fix_modify warm temp own press thermo_press)"),
            "", "run 10"),
      grouped("Grouped", "fix md all tgnvt/drude temp 300 400 50 1 20 tloop 2"),
      grouped("GroupedBarostat", "fix md all tgnpt/drude temp 300 300 50 1 20 iso 1 1 500"),
      grouped("GroupedPartOfMolecules", R"(
          group heavy type 1 2 4 5
          group light type 3
          fix others light nve
          fix md heavy tgnpt/drude temp 300 300 50 1 20 aniso 1 1 500)"),
      drude("OverRuns", kDrift + reduced("fix warm atoms nve"), "",
            "run 7\ngroup first molecule 1\ndelete_atoms group first compress no bond yes\nrun 6"),
      drude("ColdBathOnSomeCores", R"(
          group some type 2 3
          variable none equal 0*step
          fix bath some langevin/drude v_none 50 1 0 10 2
          fix md all nve)",
            "", "run 10"),
      drude("IntegratorOnHost", reduced("fix warm atoms nvt temp 300 300 50 tchain 17"), "f_cold",
            "run 10", "drude/transform"),
      drude("Temperatures",
            "compute both all temp/drude\ncompute some atoms temp/drude\n" +
                (kShake + reduced("fix warm atoms nve")),
            "c_both c_both[*] c_some[1] c_some[6]", "run 12"),
  };
}

const OneRankOnly kBodies("Drude*/RigidBarostat_*", "the CPU's result depends on the ranks");
const OneRankOnly kGhostVelocities(
    "Drude*/Temperatures_*", "on several, the CPU reads ghosts' velocities of an earlier time");

INSTANTIATE_TEST_SUITE_P(Drude, Trajectory, in_double(in_either_precision("")), run_name);
INSTANTIATE_TEST_SUITE_P(DrudeWithTables, Trajectory,
                         testing::Combine(testing::ValuesIn(with_cancelling_sums(
                                              in_either_precision("pair_modify table 16\n"))),
                                          testing::Values(Precision::kMixed)),
                         run_name);
INSTANTIATE_TEST_SUITE_P(DrudeOptions, Trajectory, in_double(in_double_alone()), run_name);

double evaluate(Simulation& simulation, const char* variable) {
  auto* value =
      static_cast<double*>(lammps_extract_variable(simulation.lammps(), variable, nullptr));
  const double result = *value;
  lammps_free(value);
  return result;
}

using DrudeBath = DeviceTest;

// The dipoles feel no other dipole. A bath's discrete drag leaves velocities at full steps with
// exactly its temperature, if they are free.
TEST_F(DrudeBath, GivesEachMotionItsTemperature) {
  Simulation gpu(resident_arguments(Precision::kMixed));
  gpu.execute(polarizable("0 6 0 6 0 6") + R"(
      pair_style zero 2
      pair_coeff * *
      timestep 0.1
      variable warm equal 400+0*step
      fix bath all langevin/drude v_warm 0.5 11 20 0.4 11 zero yes
      fix md all nve
      compute both all temp/drude
      compute kinetic all ke
      compute momentum all momentum
      variable lost equal abs(c_both[5]+c_both[6]-c_kinetic)/c_kinetic
      variable drift equal abs(c_momentum[1])+abs(c_momentum[2])+abs(c_momentum[3])
      thermo_style custom step c_both[*] c_kinetic c_momentum[1]
      run 40
      fix mean all ave/time 10 20 240 c_both[1] c_both[2] v_lost
      variable centres equal f_mean[1]
      variable relative equal f_mean[2]
      variable ever_lost equal f_mean[3]
      run 200)");
  // Five standard deviations of 20 independent samples, of 648 centres and 432 dipoles.
  const auto bound = [](int count) { return 5 * std::sqrt(2.0 / (3 * count * 20)); };
  EXPECT_NEAR(evaluate(gpu, "centres") / 400, 1, bound(648));
  EXPECT_NEAR(evaluate(gpu, "relative") / 20, 1, bound(432));
  EXPECT_LT(evaluate(gpu, "ever_lost"), 1e-12);
  EXPECT_LT(evaluate(gpu, "lost"), 1e-12);
  // Left alone, the total would wander to some 0.5 g/mol A/fs.
  EXPECT_LT(evaluate(gpu, "drift"), 1e-4);
}

}  // namespace
}  // namespace tessera::test
