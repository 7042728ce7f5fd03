// When lists are rebuilt, and the rebuilds that need the host.

#include "unittest/steps/trajectory.h"

namespace tessera::test {
namespace {

// A skin too thin for these schedules makes the CPU miss pairs, and the device may find them. So
// each case has a skin that loses none.
RunCase scheduled(const std::string& name, const std::string& rules,
                  const std::string& columns = "") {
  return {
      name,
      {small_melt(), "neighbor 1.2 bin\nneigh_modify " + rules, full_output(columns), "run 100"}};
}

RunCase shrink_wrapped(const std::string& name, const std::string& boundary,
                       const std::string& more) {
  return {
      name,
      {"boundary " + boundary, small_melt(), more, full_output("nbuild lx ly lz zlo"), "run 100"}};
}

const char* const kDriftUp = "velocity all set NULL NULL 3 sum yes units box";

// Small atoms that all head for the centre, where each ends with several times as many neighbours.
const char* const kImplosion = R"(
    pair_coeff * * 0.1 0.3
    variable vx atom 1.2*(lx/2-x)
    variable vy atom 1.2*(ly/2-y)
    variable vz atom 1.2*(lz/2-z)
    velocity all set v_vx v_vy v_vz units box)";

std::vector<RunCase> cases() {
  const std::string leaking_under_thermostat =
      "boundary p p f\n" + small_melt() + kFixedSchedule + kDriftUp +
      "\nunfix md\nfix md all nvt temp 4 4 0.5" + full_output("f_md") +
      "thermo_modify lost warn\nrun 70";
  return {
      scheduled("CheckNo", "every 10 check no", "nbuild"),
      scheduled("CheckNoWithDelay", "every 3 delay 9 check no", "nbuild"),
      scheduled("Delay", "every 1 delay 10 check yes"),
      scheduled("EveryFifth", "every 5 delay 0 check yes"),
      {"Once",
       {small_melt(), "timestep 0.0005\nneighbor 1.0 bin\nneigh_modify once yes",
        full_output("nbuild"), "run 100"}},
      {"NoSkin", {small_melt(), "neighbor 0 bin", full_output(), "run 100"}},
      {"SpeedsGrow",
       {small_melt(), "velocity all scale 0.01\nfix push all addforce 30 0 0", full_output(),
        "run 100"}},
      shrink_wrapped("ShrinkWrapped", "s s s", ""),
      shrink_wrapped("ShrinkWrappedWithDelay", "p p s",
                     "neighbor 0.8 bin\nneigh_modify every 2 delay 6"),
      shrink_wrapped("ShrinkWrappedCheckNo", "m s p", kFixedSchedule),
      shrink_wrapped("ShrinkWrappedUnderThermostat", "p p s",
                     "unfix md\nfix md all nvt temp 2 2 0.2"),
      {"LostAtomsIgnored",
       {"boundary p p f", small_melt(), kDriftUp, kFixedSchedule, full_output(),
        "thermo_modify lost ignore", "run 100"}},
      {"LostAtomsUnderThermostat", {leaking_under_thermostat}},
      {"LostAtomsAreRecounted",
       {"compute_modify thermo_temp dynamic/dof yes", leaking_under_thermostat}},
      {"LostAtomsAreRecountedByThermostat",
       {leaking_under_thermostat, "compute_modify md_temp dynamic/dof yes\nrun 30"}},
      {"ListsOverflow", {melt(5, 5, 5), kImplosion, full_output(), "run 100"}},
      {"ListsOverflowUnderThermostat",
       {melt(5, 4, 5), kImplosion, "unfix md\nfix md all nvt temp 8 8 5", full_output("f_md"),
        "run 100"}},
  };
}

INSTANTIATE_TEST_SUITE_P(Schedule, Trajectory, in_double(on_both_layouts(cases())), run_name);

}  // namespace
}  // namespace tessera::test
