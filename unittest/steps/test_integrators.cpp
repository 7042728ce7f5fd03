// Integrators, thermostats, barostats, and the fixes that change forces.

#include "unittest/steps/trajectory.h"

namespace tessera::test {
namespace {

const char* const kTilt =
    "change_box all triclinic xy final 1.1 xz final -0.7 yz final 0.9 remap units box\n";

const char* const kMassPerAtom = R"(
    fix masses all property/atom rmass ghost yes
    variable mass atom 0.8+0.1*(id%7)
    set group all mass v_mass
)";

std::string nose_hoover_run(const std::string& fix, const std::string& columns = "") {
  return "unfix md\nfix md " + fix +
         full_output("ecouple econserve f_md f_md[*] lx ly lz xlo xy xz yz " + columns) + "run 100";
}

RunCase melt_under(const std::string& name, const std::string& fix, const std::string& first = "") {
  return {name, {small_melt(), first, nose_hoover_run(fix)}};
}

std::vector<RunCase> integrators() {
  const std::string nvt = "all nvt temp 2 2 0.2 ";
  const std::string npt = "all npt temp 2 2 0.2 ";
  return {
      {"Nve", {small_melt(), full_output(), "run 100"}},
      {"NveOnGroup",
       {small_melt(), kTwoGroups, "unfix md\nfix md odd nve", full_output(), "run 100"}},
      {"NveMassPerAtom", {small_melt(), kMassPerAtom, full_output(), "run 100"}},
      {"NveTwoDimensions", {disks(), full_output(), "run 100"}},
      {"NveBackwards", {small_melt(), "timestep -0.005", full_output(), "run 100"}},
      melt_under("Nvt", nvt),
      melt_under("NvtOneLink", nvt + "tchain 1"),
      melt_under("NvtLongChainInSubsteps", nvt + "tchain 6 tloop 3"),
      melt_under("NvtRampWithDrag", "all nvt temp 1 3 0.2 drag 0.5"),
      melt_under("NvtOnGroup", "odd nvt temp 2 2 0.2", kTwoGroups),
      melt_under("NvtMassPerAtom", nvt, kMassPerAtom),
      melt_under("NptIso", npt + "iso 4 4 1"),
      melt_under("NptAniso", npt + "aniso 4 4 1"),
      melt_under("NptTri", npt + "tri 4 4 1", kTilt),
      melt_under("NptIsoInTiltedBox", npt + "iso 4 4 1", kTilt),
      melt_under("NptTiltsLeftUnscaled", npt + "aniso 4 4 1 scalexy no scaleyz no", kTilt),
      melt_under("NptCoupleXy", npt + "x 4 4 1 y 4 4 1 z 2 2 2 couple xy"),
      melt_under("NptCoupleYz", npt + "y 4 4 1 z 4 4 1 couple yz"),
      melt_under("NptCoupleXz", npt + "aniso 4 4 1 couple xz"),
      melt_under("NptOneAxis", npt + "z 4 4 1 mtk no pchain 0 tchain 1"),
      melt_under("NptChainsInSubsteps", npt + "iso 4 4 1 tchain 2 pchain 5 tloop 2 ploop 3"),
      melt_under("NptRampsWithDrag", "all npt temp 1 3 0.2 aniso 1 6 1 drag 1.0"),
      melt_under("NptShearStress", npt + "x 4 5 1 y 3 3 1 z 5 2 1 xy 0 1 1 yz -1 0 2", kTilt),
      melt_under("NptResetsReference", npt + "x 5 5 1 y 3 3 1 xz 1 1 1 nreset 15", kTilt),
      melt_under("NptFixedPoint", npt + "tri 4 4 1 fixedpoint 1 -2 9", kTilt),
      melt_under("NptDilatesGroup", npt + "iso 4 4 2 dilate odd",
                 std::string(kTwoGroups) + kFixedSchedule),
      melt_under("NptOnGroup", "odd npt temp 2 2 0.2 iso 4 4 1", kTwoGroups),
      melt_under("NptMassPerAtom", npt + "aniso 4 4 1", kMassPerAtom),
      melt_under("NptTailCorrection", npt + "aniso 4 4 1", "pair_modify tail yes"),
      melt_under("NptNewtonOff", npt + "aniso 4 4 1", "newton off on"),
      // On a GPU the round-off of these two grows to 8e-5.
      within_in_mixed(2e-4, {"NptTwoDimensions", {disks(), nose_hoover_run(npt + "iso 4 4 1")}}),
      within_in_mixed(2e-4,
                      melt_under("NptFlipsBox", npt + "iso 4 4 1 xy -8 -8 1 couple none",
                                 std::string(kFixedSchedule) +
                                     "change_box all triclinic xy final $(0.59*lx) units box")),
      melt_under("NphIso", "all nph iso 4 4 1"),
      melt_under("NphTri", "all nph tri 4 2 1 ptemp 1.5 pchain 2", kTilt),
      {"NvtTwoDimensions", {disks(), nose_hoover_run(nvt)}},
      {"NptTwoDimensionsTilted",
       {disks("prism 0 10 0 6 -0.25 0.25 2 0 0"), nose_hoover_run(npt + "tri 4 4 1")}},
      {"SeveralIntegrators",
       {small_melt(), "group a id 1:144:3\ngroup b id 2:144:3\ngroup c id 3:144:3",
        "fix cold b nvt temp 0.5 0.5 0.2\nfix free c nve",
        nose_hoover_run("a npt temp 3 3 0.2 iso 4 4 1", "f_cold f_cold[*]")}},
      {"ThermostatWithOwnCompute",
       {small_melt(), kTwoGroups, "compute own odd temp\ncompute_modify own extra/dof 11",
        "unfix md\nfix md " + nvt, "fix_modify md temp own", full_output("c_own c_own[*] f_md"),
        "run 100"}},
      // The ramp jumps at a periodic face, so it matters when atoms are wrapped.
      {"BiasedThermostat",
       {small_melt(), kFixedSchedule,
        "compute own all temp/ramp vx 0 1 y 0 3\nunfix md\nfix md " + nvt, "fix_modify md temp own",
        full_output("c_own f_md"), "run 100"}},
      // This is as far as its round-off grows.
      within_in_mixed(
          2e-4, {"NptSalt",
                 {salt(2, 2, 2), nose_hoover_run("all npt temp 2000 2000 100 aniso 1 1 1000")}}),
  };
}

RunCase forced_melt(const std::string& name, const std::string& fixes, const std::string& columns) {
  return {name, {small_melt(), kTwoGroups, fixes, full_output(columns), "run 100"}};
}

std::vector<RunCase> forces() {
  return {
      // Round-off puts a pair on the other side of the cutoff on one step.
      within_in_mixed(1e-3, forced_melt("SetForce", "fix set odd setforce 0 NULL 1.5", "f_set[*]")),
      forced_melt("AddForce", "fix add odd addforce 1 -2 0.5", "f_add f_add[*]"),
      forced_melt("AddForceEvery", "fix add odd addforce 3 -6 2 every 3", "f_add f_add[*]"),
      forced_melt("AddForceEnergyAndVirial",
                  "fix add odd addforce 1 -2 0.5\nfix_modify add energy yes virial yes", "pxz pyz"),
      forced_melt("ForcesInOrder",
                  "fix add odd addforce 0.1 0.2 0.3\nfix set odd setforce NULL NULL 0\nfix more "
                  "odd addforce 0 0 1",
                  "f_add[*] f_set[*] f_more[*]"),
      forced_melt("AddForceUnderBarostat",
                  "fix add odd addforce 0.2 0 0\nfix_modify add virial yes\nunfix md\n"
                  "fix md all npt temp 2 2 0.2 aniso 4 4 1",
                  "f_add lx"),
      {"AddForceAtomVirial",
       {small_melt(), kTwoGroups, "fix add odd addforce 1 -2 0.5\nfix_modify add virial yes",
        "compute stress all stress/atom NULL fix", full_output("", "c_stress[*]"), "run 100"}},
      {"Enforce2dRemovesForce",
       {disks(), "unfix flat\nfix add all addforce 1 0 0\nfix set all setforce NULL NULL 2",
        "fix flat all enforce2d", full_output(), "run 100"}},
      // At zero temperature there is no noise, so the CPU can be followed.
      forced_melt("LangevinDrag", "fix bath odd langevin 0 0 0.5 7 scale 2 3.0 tally yes zero yes",
                  "f_bath ecouple econserve"),
      forced_melt("LangevinDragMassPerAtom",
                  std::string(kMassPerAtom) + "fix bath all langevin 0 0 0.5 7 scale 1 0.5", ""),
      {"LangevinTallyOverRuns",
       {small_melt(), "fix bath all langevin 0 0 1 7 tally yes", thermo_output("f_bath"), "run 35",
        "run 35 pre no", "run 30"}},
      {"ForceFromVariable",
       {small_melt(), "variable push equal 0.1*temp\nfix add all addforce v_push 0 0",
        full_output(), "run 100"}},
  };
}

INSTANTIATE_TEST_SUITE_P(Integrators, Trajectory, in_both_precisions(integrators()), run_name);
INSTANTIATE_TEST_SUITE_P(Forces, Trajectory, in_both_precisions(forces()), run_name);

class RestartState : public DeviceTest, public testing::WithParamInterface<std::string> {
 protected:
  static Snapshot continued(Simulation&& writer, Simulation&& reader) {
    const std::string fix = "all " + GetParam();
    writer.execute(small_melt() + kTilt + "unfix md\nfix md " + fix +
                   "\nrestart 30 state.restart state.other\nrun 45");
    start_transcript();
    reader.execute("read_restart state.restart\nneigh_modify every 1 delay 0\nfix md " + fix +
                   full_output("f_md f_md[*] lx xy") + "run 50");
    EXPECT_EQ(reader.log_lines("fix style: " + words(fix)[1] + ", fix ID: md").size(), 1U);
    return read_transcript(reader);
  }

  const std::vector<std::string> resident_ = resident_arguments(Precision::kDouble);
};

TEST_P(RestartState, PassesBetweenCpuAndGpu) {
  const Snapshot expected = continued(Simulation(), Simulation());
  expect_close(continued(Simulation(resident_), Simulation()), expected, kDoubleTolerance);
  expect_close(continued(Simulation(), Simulation(resident_)), expected, kDoubleTolerance);
}

INSTANTIATE_TEST_SUITE_P(Integrators, RestartState,
                         testing::Values("nvt temp 2 2 0.2", "nph iso 4 4 1 ptemp 2",
                                         "nphug temp 1 1 0.5 z 9 9 2", "msst z 12 q 30 mu 20",
                                         "npt temp 2 2 0.2 x 5 5 1 y 3 3 1 xy 1 1 1"),
                         [](const auto& info) { return words(info.param)[0] + "_Double"; });

}  // namespace
}  // namespace tessera::test
