// Deformations, biased temperatures, and the thermostats and barostats that go with them.

#include <gmock/gmock.h>

#include <cmath>

#include "library.h"
#include "unittest/steps/trajectory.h"
#include "unittest/support/lammps_versions.h"

namespace tessera::test {
namespace {

using testing::HasSubstr;

// A flip is a few steps away.
const char* const kLeaning =
    "change_box all triclinic xy final $(0.47*lx) xz final -0.7 yz final 0.9 remap units box\n";
const char* const kBiases = R"(
    region slab block 1 5 INF INF INF INF units box
    compute flat all temp/partial 1 0 1
    compute drifting odd temp/com
    compute local all temp/region slab
    compute flowing all temp/deform
    variable target equal 1.5+sin(20*time)
)";
const char* const kBox = "lx ly lz xlo ylo xy xz yz ";

// No output or fix may bring all atoms to the host, though a flip does.
void expect_no_transfer(const Simulation& simulation) {
  for (const char* cure : {"with inputs that the device has", "define it before"})
    EXPECT_THAT(simulation.log(), testing::Not(HasSubstr(cure)));
}

RunCase melt_with(const std::string& name, const std::string& commands,
                  const std::string& columns = "", const std::string& runs = "run 30") {
  return {
      name,
      {small_melt(), kTwoGroups, kFixedSchedule, kBiases,
       "compute both odd temp/deform" + since_2026("temp/deform temp", " temp drifting"), commands,
       full_output(std::string(kBox) + "ecouple " + columns), "dump_modify atoms every 15", runs},
      "",
      expect_no_transfer};
}

RunCase sheared(const std::string& name, const std::string& commands,
                const std::string& columns = "", const std::string& runs = "run 30") {
  RunCase run_case = melt_with(name, kLeaning + commands, columns, runs);
  run_case.check = [](const Simulation& simulation) {
    expect_no_transfer(simulation);
    EXPECT_LT(lammps_get_thermo(simulation.lammps(), "xy"), 0) << "the box has not flipped";
  };
  return run_case;
}

RunCase with_transfers(RunCase run_case, const std::string& obstacle = "") {
  run_case.check = {};
  run_case.obstacle = obstacle;
  return run_case;
}

std::vector<RunCase> in_any_precision() {
  return {
      melt_with("TensileTest", R"(
          neigh_modify every 1 check yes
          unfix md
          fix md all npt temp 2 2 0.2 y 0 0 1 z 0 0 1
          variable growth equal 2*time
          variable speed equal 2
          fix pull all deform 1 x variable v_growth v_speed)",
                "f_md f_md[*] c_flat c_flat[*] c_drifting c_drifting[*]"),
      sheared("Sllod",
              R"(
          unfix md
          fix md all nvt/sllod temp 2 2 0.2
          fix shear all deform )" +
                  since_2026("fix deform 0", "0", "1") + " xy erate 0.6 remap v",
              "f_md c_flowing c_flowing[*] c_both"),
      melt_with("Berendsen", R"(
          fix heat all temp/berendsen v_target 0 0.2
          fix_modify heat temp flat
          fix press all press/berendsen aniso 1 4 0.5 couple xy)",
                "f_heat econserve"),
  };
}

std::vector<RunCase> deformations() {
  return {
      melt_with("EveryKindOfStretch",
                "fix pull odd deform 3 x wiggle 0.3 0.2 y trate -0.3 z volume units box",
                "c_flowing", "run 14 start 0 stop 30\nrun 16 start 0 stop 30"),
      sheared("ShearUnderBarostat", R"(
          neigh_modify every 1 check yes
          fix shear all deform 1 xy erate 0.6 xz vel -1 units box
          unfix md
          fix md all npt temp 2 2 0.2 aniso 4 4 0.5 scalexy no)",
              "f_md"),
      // The run ends between the step that asks for the flip and the one that makes it.
      sheared("FlipBetweenRuns", "fix shear all deform 2 xy erate 0.6 z erate 0.2 remap v",
              "c_flowing c_thermo_temp", "run 14\nrun 16"),
      sheared("MixedFlowFlipsTwoTilts", R"(
          change_box all yz final $(-0.46*ly) remap units box
          fix shear all deform 0 xy erate/rescale 0.6 xz erate/rescale 0.1 yz erate/rescale -0.5 x trate 0.2 y trate -0.2 remap none
          unfix md
          fix md all nvt/sllod temp 2 2 0.2 peculiar yes psllod yes)",
              "f_md"),
      sheared("LegacySllodWithDrift",
              R"(
          fix shear all deform 1 xy erate 0.6 remap v
          unfix md
          fix md odd nvt/sllod temp 2 2 0.2)" +
                  since_2026("nvt/sllod integrator", " integrator legacy") + R"(
          fix_modify md temp both
          fix rest even nve)",
              "f_md c_both"),
      with_transfers(melt_with("FlipOfTwoTilts", kLeaning + std::string(R"(
          change_box all yz final $(-0.46*ly) remap units box
          neigh_modify every 1
          fix shear all deform 1 xz erate 0.1 yz erate -0.5)")),
                     since_2026("a lasting flip of yz under xz", "", "both xz and yz")),
      melt_with("ShrinkWrappedWire",
                "change_box all boundary p s s\nfix pull all deform 1 x erate 0.5"),
      melt_with("LatticeOnTiltedFaces", R"(
          delete_atoms group all
          lattice fcc 0.8442
          create_atoms 1 box
          velocity all create 2.0 77 loop geom
          change_box all triclinic xy final -1.1 yz final 0.6 remap units box
          fix pull all deform 1 y erate 0.2 remap none)"),
      with_transfers(sheared("FixesBehindReader", R"(
          variable tilt equal xy+lz+temp
          fix before all ave/time 7 1 7 v_tilt format " %.17g" file output/before
          fix shear all deform 1 xy erate 0.6
          fix heat all temp/csvr 1 1 0.1 83)",
                             "f_heat")),
      with_transfers(melt_with("StrainFromPressure", R"(
          variable growth equal 0.01*lz*time
          fix pull all deform 1 x variable v_growth v_growth)",
                               "", "run 5"),
                     "deform with variable growth"),
  };
}

std::vector<RunCase> thermostats() {
  return {
      melt_with("RescalingThermostats", R"(
          fix window all temp/rescale 4 1 3 0.05 0.7
          fix_modify window temp local
          fix canonical odd temp/csvr v_target 0 0.1 82
          fix_modify canonical temp drifting
          fix press odd press/berendsen iso 4 4 2 dilate partial
          thermo 4)",
                "f_canonical c_local c_local[*]"),
      melt_with("BiasedNoseHoover", R"(
          unfix md
          velocity odd set 1 0 0 sum yes units box
          fix md odd nvt temp 1 1 0.2
          fix_modify md temp drifting
          fix other even nvt temp 3 3 0.2
          fix_modify other temp local)",
                "f_md f_other"),
      melt_with("BiasedBarostat", R"(
          unfix md
          fix md odd npt temp 2 2 0.2 aniso 4 4 1
          fix_modify md temp flat)",
                "f_md f_md[*]"),
      // At zero temperature there is no noise, so the CPU can be followed.
      melt_with("BiasedLangevinDrag", R"(
          variable cold equal 0*step
          fix first odd langevin v_cold 0 0.5 7 tally yes
          fix_modify first temp drifting
          fix second all langevin 0 0 0.5 7
          fix_modify second temp local)",
                "f_first"),
      with_transfers(melt_with("LangevinWithGjf", R"(
          unfix md
          fix bath all langevin 1 1 0.5 7 gjf vhalf
          fix md all nve)"),
                     "langevin with gjf"),
  };
}

const OnlyInLammpsOf kMixedFlow(2026, "*/MixedFlowFlipsTwoTilts_*", "fix deform erate/rescale");
const OnlyInLammpsOf kGjf(2025, "*/LangevinWithGjf_*", "fix langevin gjf");

INSTANTIATE_TEST_SUITE_P(Baths, Trajectory, in_both_precisions(in_any_precision()), run_name);
INSTANTIATE_TEST_SUITE_P(Deformations, Trajectory, in_double(on_both_layouts(deformations())),
                         run_name);
INSTANTIATE_TEST_SUITE_P(Thermostats, Trajectory, in_double(thermostats()), run_name);

class Bath : public DeviceTest {
 protected:
  // Of 8 x 4 x 4 atoms.
  void start_ideal_gas(const std::string& commands) {
    gas_ = std::make_unique<Simulation>(resident_arguments(Precision::kDouble));
    gas_->execute(R"(
        lattice sc 0.01
        region cells block 0 8 0 4 0 4
        create_box 1 cells
        create_atoms 1 box
        mass 1 1
        velocity all create 1 84 loop geom
        neigh_modify every 1000 check no
        )" + commands);
  }

  double value_of(const char* formula) const { return lammps_eval(gas_->lammps(), formula); }

  std::unique_ptr<Simulation> gas_;
};

// With a region the device draws the noise. With so short a damping time each step's kinetic energy
// is an independent gamma deviate; the bounds are 5.2 standard errors.
TEST_F(Bath, CsvrInRegionSamplesCanonicalEnergies) {
  constexpr double steps = 800;
  constexpr double freedoms = 3 * 16 - 3;
  start_ideal_gas(R"(
      region layer block 0.5 1.5 INF INF INF INF
      compute local all temp/region layer
      fix bath all temp/csvr 2 2 1e-6 85
      fix_modify bath temp local
      variable excess equal c_local/2-1
      variable square equal v_excess^2
      fix means all ave/time 1 800 800 v_excess v_square
      run 800)");
  const double variance = 2 / freedoms;
  EXPECT_NEAR(value_of("f_means[1]"), 0, 5.2 * std::sqrt(variance / steps));
  EXPECT_NEAR(value_of("f_means[2]") / variance, 1, 5.2 * std::sqrt((2 + 12 / freedoms) / steps));
}

TEST_F(Bath, LangevinFollowsVariableInThermalComponentsAlone) {
  start_ideal_gas(R"(
      compute flat all temp/partial 1 1 0
      compute upright all temp/partial 0 0 1
      variable target equal 1+3*(step>20)
      fix md all nve
      fix bath all langevin v_target 0 0.01 86
      fix_modify bath temp flat
      fix means all ave/time 10 8 100 c_flat
      thermo_style custom step c_upright
      run 0
      variable before equal $(c_upright:%.17g)
      run 100)");
  EXPECT_NEAR(value_of("f_means") / 4, 1, 5.2 * std::sqrt(2.0 / (8 * 256)) + 0.01);
  EXPECT_NEAR(value_of("c_upright/v_before"), 1, 1e-12);
}

TEST_F(Bath, BadInputNamesItsCause) {
  const auto error_of = [&](const std::string& commands) {
    start_ideal_gas("");
    return gas_->error_from(commands + "\nrun 10");
  };
  EXPECT_THAT(error_of("velocity all set 0 0 0\nfix bath all temp/rescale 3 1 1 0 1"),
              HasSubstr("cannot be 0.0 at step 3"));
  EXPECT_THAT(error_of("variable t equal 4.5-step\nfix bath all temp/berendsen v_t 1 1"),
              HasSubstr("variable t returned negative temperature at step 5"));
  EXPECT_THAT(error_of("variable d equal -100*(step>3)\nfix pull all deform 1 y variable v_d v_d"),
              HasSubstr("no length along y at step 4"));
}

}  // namespace
}  // namespace tessera::test
