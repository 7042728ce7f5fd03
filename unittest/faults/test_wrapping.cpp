// Results that depend on when atoms are wrapped into the box, and callers that count on LAMMPS's
// skin. All of these have `neigh_modify check yes`.

#include "unittest/steps/trajectory.h"

namespace tessera::test {
namespace {

const char* const kShear = "change_box all triclinic\nfix shear all deform 1 xy erate 1 remap v\n";
const char* const kDrift = "velocity all set 5 0 0 sum yes units box";

const char* const kDimers = R"(
    atom_style molecular
    lattice sc 0.5
    region cells block 0 6 0 5 0 5
    create_box 1 cells
    create_atoms 1 box
    mass 1 1
    variable dimer atom floor(x/2.5)+10*round(y/1.26)+100*round(z/1.26)+1
    set atom * mol v_dimer
    displace_atoms all random 0.05 0.05 0.05 3
    velocity all create 1 3 loop geom
    pair_style lj/cut 2.5
    pair_coeff * * 1 1
    neigh_modify delay 0 every 1 check yes exclude molecule/intra all)";

RunCase wrapped(const std::string& name, std::vector<std::string> script,
                const std::string& columns = "") {
  script.insert(script.end(), {full_output("nbuild ndanger " + columns, "x y z"), "run 50"});
  return {name, script};
}

std::vector<RunCase> as_the_cpu() {
  const std::string melt = small_melt();
  const std::string region = "region half block 0.2 3 INF INF INF INF units box\n";
  return {
      wrapped("Sllod", {melt, kShear, "unfix md\nfix md all nvt/sllod temp 1 1 0.5"}),
      wrapped("ShearWithAReaderOfGhosts",
              {melt, kShear, "compute speed all property/atom vx",
               "compute most all reduce max c_speed"},
              "c_most"),
      wrapped("StretchWithoutRemap", {melt, "fix stretch all deform 1 x erate 0.5 remap none"}),
      wrapped("BarostatOnAGroup",
              {melt, kTwoGroups, "unfix md\nfix md all npt temp 2 2 0.5 iso 5 5 1 dilate odd"}),
      wrapped("BerendsenOnAGroup",
              {melt, kTwoGroups, "fix press odd press/berendsen iso 5 5 1 dilate partial"}),
      wrapped("RigidUnderThermostat",
              {kDimers, "fix md all rigid/nvt/small molecule temp 3 3 0.1"}),
      wrapped("ForceInARegion", {melt, kDrift, region, "fix push all addforce 0 3 0 region half"}),
      wrapped("TemperatureOfARegion", {melt, kDrift, region, "compute t all temp/region half"},
              "c_t"),
      wrapped("EnergyOfGravity", {melt, kDrift, "fix fall all gravity 1 vector 1 0 0"}, "f_fall"),
      wrapped("SumOfPositions", {melt, kDrift, "compute s all reduce sum x"}, "c_s"),
      wrapped("CountInARegion", {melt, kDrift, region, "variable n equal count(all,half)"}, "v_n"),
      // The skin is wide enough for these late rebuilds, which the CPU calls dangerous.
      wrapped("DangerousBuilds",
              {melt, kDrift, "compute s all reduce sum x",
               "neighbor 0.8 bin\nneigh_modify every 2 delay 12"},
              "c_s"),
  };
}

INSTANTIATE_TEST_SUITE_P(Wrapping, Trajectory, in_double(on_both_layouts(as_the_cpu())), run_name);

// A flow carries atoms far out of the box while the lists still hold.
std::vector<RunCase> flows() {
  return {
      {"GridAverage",
       {small_melt(), kDrift, "fix cells all ave/grid 1 10 10 40 2 2 vx", thermo_output(),
        "run 40"}},
      {"MeshEnergyOfGroups",
       {salt(2, 2, 2), kTwoGroups, "velocity all set 0.1 0 0 sum yes units box",
        "kspace_modify mesh 96 8 8 gewald 0.35\ncompute between odd group/group even kspace yes",
        thermo_output("c_between"), "thermo 1\nrun 30"}},
  };
}

INSTANTIATE_TEST_SUITE_P(Flow, Trajectory, in_both_precisions(flows()), run_name);

}  // namespace
}  // namespace tessera::test
