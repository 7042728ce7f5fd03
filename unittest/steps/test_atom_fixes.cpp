// The fixes that apply a rule to each atom: forces, springs, walls, and holding a group still.

#include <gmock/gmock.h>

#include "atom.h"
#include "lammps.h"
#include "unittest/steps/trajectory.h"
#include "unittest/support/lammps_versions.h"

namespace tessera::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

const char* const kTilt = "change_box all triclinic xy final 1.1 xz final -0.7 remap units box\n";
const char* const kAtomStress = "compute stress all stress/atom NULL fix\n";
const char* const kWiggle = "variable wiggle equal swiggle(0.5,0.3,0.1)\n";

// The atoms fill 6.7 x 5 x 5, and the fixed faces are 1 further out.
std::string open_melt(const std::string& boundary = "f f f") {
  std::string room;
  for (int axis = 0; axis < 3; ++axis) {
    if (words(boundary)[axis] == "f") room += std::string(" ") + "xyz"[axis] + " delta -1 1";
  }
  return "boundary " + boundary + "\n" + small_melt() + "change_box all" + room + " units box\n";
}

// Most steps report nothing, and the last is not one of any interval.
RunCase with_fixes(const std::string& name, const std::string& fixes, const std::string& columns,
                   const std::string& system = small_melt()) {
  return {name, {system, kTwoGroups, kWiggle, fixes, full_output(columns), "run 53"}};
}

RunCase with_atom_stress(const std::string& name, const std::string& fixes,
                         const std::string& columns, const std::string& system) {
  return {name,
          {system, kTwoGroups, kWiggle, fixes, kAtomStress,
           full_output(columns + " pzz pxz pyz", "c_stress[*]"), "run 53"}};
}

std::string tallied(const std::string& id, const std::string& fix) {
  return "\nfix " + id + " " + fix + "\nfix_modify " + id + " energy yes virial yes\n";
}

std::vector<RunCase> forces() {
  return {
      with_fixes("ForcesFromVariables",
                 R"(
          variable share equal ramp(0,20)*lx/atoms
          variable constant equal 0.25
          fix add odd addforce v_share v_constant 0 every 3
          group few id 1:200:29
          fix mean few aveforce v_wiggle NULL 0.1
          fix set few setforce NULL NULL v_wiggle
          fix steady even addforce v_constant 0 0
          fix weight all gravity v_wiggle spherical v_share 120
          fix_modify weight energy yes
          fix off all gravity 5 vector 1 0 0 disable
          fix line few lineforce 1 2 -1
          fix plane few planeforce 1 0 2
          fix drag odd viscous 0.3 scale 2 2.5)" +
                     std::string("\n") + kFixedSchedule,
                 "f_add f_add[*] f_mean[*] f_set[*] f_steady f_weight f_off"),
      with_fixes("ForcesInRegions",
                 R"(
          region ball sphere 3 2.5 2.5 2 units box
          region rod cylinder y 3 2 1.5 1 4 side out units box
          region slope plane 3 2.5 2.5 1 -1 0.5 units box
          region wedge prism 1 4 1 4 1 4 1 0.5 -0.5 units box
          region none block 50 60 INF INF INF INF units box
          fix a all setforce 0.5 NULL NULL region ball
          fix b all addforce 0 1 0 region rod
          fix c odd aveforce NULL NULL 1 region slope
          fix d all addforce 1 1 1 region wedge
          fix e all aveforce 1 1 1 region none)" +
                     std::string("\n") + kFixedSchedule,
                 "f_a[*] f_b f_b[*] f_c[*] f_d f_d[*] f_e[*]"),
      with_atom_stress("ElectricFields",
                       "kspace_style none\npair_style lj/cut/coul/cut 5\npair_coeff * * 0.1 2.5\n"
                       "set atom 1*2 charge 0.3" +
                           tallied("steady", "odd efield 0.1 -0.2 0.3") +
                           tallied("wave", "even efield v_wiggle 0 0.1"),
                       "f_steady f_steady[*] f_wave f_wave[*]", salt(2, 2, 2)),
      with_fixes("LimitedSteps",
                 "unfix md\ngroup one id 7\ngroup rest subtract all one\nfix md rest nve/limit "
                 "0.012\nfix coast one nve/noforce",
                 "f_md"),
      with_fixes("Springs", R"(
          group left id < 60
          fix self odd spring/self v_wiggle xz
          fix tether even spring tether 30 1 NULL 4 5
          fix couple left spring couple odd 20 1 -1 NULL 0.5
          fix_modify self energy yes
          fix_modify couple energy yes
          velocity all set 4 3 NULL sum yes units box)",
                 "f_self f_tether f_tether[*] f_couple f_couple[*]", small_melt() + kTilt),
      with_fixes("RecenterUnderBarostat", R"(
          unfix md
          fix md all npt temp 2 2 0.2 tri 4 4 1
          fix still even momentum 3 linear 1 1 1
          fix middle odd recenter 0.5 INIT NULL shift all units fraction)",
                 "f_middle f_middle[1] f_middle[2]", small_melt() + kTilt),
      with_fixes("MomentumOfEveryKind", R"(
          fix linear odd momentum 1 linear 1 0 1
          fix all even momentum 4 linear 0 1 1 angular rescale
          fix angular all momentum 7 angular
          fix_modify angular dynamic/dof yes
          group rod id 5 90
          group point id 7
          fix rod rod momentum 3 linear 1 1 1 angular rescale
          fix point point momentum 3 linear 1 0 0)",
                 "", small_melt() + kTilt),
      with_fixes("MomentumBetweenReaders", R"(
          compute early odd temp
          compute late odd temp
          fix before all ave/time 10 1 10 c_early
          fix still odd momentum 4 linear 1 1 1 angular
          fix after all ave/time 10 1 10 c_late)",
                 "f_before f_after"),
  };
}

std::string wall_table() {
  std::string script = "print SOFT file wall.table screen no\n";
  for (const char* line : {"N 4", "", "1 0.1 9 12", "2 1 2 4", "3 2 -0.5 0.5", "4 3 -0.2 -0.4"}) {
    script += std::string("print \"") + line + "\" append wall.table screen no\n";
  }
  return script;
}

std::vector<RunCase> walls() {
  const std::string table = "wall.table SOFT ";
  return {
      with_atom_stress(
          "FlatWalls",
          "variable place equal vdisplace(-0.6,0.5)\nvariable size equal ramp(0.8,1)" +
              tallied("a", "all wall/lj93 xlo v_place v_wiggle v_size 2.5 xhi EDGE 1 1 2.5") +
              tallied("b", "odd wall/lj126 ylo EDGE 1 1 2.5 yhi 3.6 2 1 2") +
              tallied("c", "even wall/lj1043 ylo 0.1 0.1 0.2 2 yhi EDGE 1 1 3 units box") +
              tallied("d", "all wall/harmonic zlo EDGE 5 0 2") +
              tallied("e", "all wall/morse zhi EDGE 2 1.5 1.2 3"),
          "f_a f_a[*] f_b f_b[*] f_c f_c[*] f_d f_d[*] f_e f_e[*]", open_melt()),
      with_atom_stress(
          "OtherFlatWalls",
          "set group odd diameter 0.6\nset group even diameter 0.4\n" + wall_table() +
              tallied("c", "odd wall/table linear 9 xhi EDGE " + table + "2.5") +
              tallied("d",
                      "all wall/table spline 7 zlo EDGE " + table + "3 yhi EDGE " + table + "2") +
              tallied("a", "all wall/colloid xlo EDGE v_wiggle 1 3 zhi EDGE 5 1.5 2.5") +
              tallied("b",
                      since_2026("fix wall/harmonic/outside",
                                 "all wall/harmonic/outside ylo 1 3 0 0.8 yhi 4 2 0 2 units box",
                                 "all wall/harmonic ylo EDGE 3 0 2")),
          "f_a f_a[*] f_b f_b[*] f_c f_c[1] f_d f_d[*]",
          "atom_style hybrid sphere charge\n" + open_melt()),
      with_fixes("Indenters", R"(
          variable height equal 1.5*ylat+vdisplace(0,2)
          fix a all indent 5 sphere 4.1 v_height -0.1 1
          fix b odd indent 2 cylinder x 2 v_height v_wiggle units box
          fix c all indent 3 cylinder y 3 2 2.5 side in units box
          fix d even indent 4 plane y v_height hi
          fix e all indent 4 plane y 1 lo
          fix_modify a energy yes)",
                 "f_a f_a[*] f_b f_b[2] f_b[3] f_c f_c[1] f_d f_d[2] f_e f_e[2]",
                 open_melt("p f p")),
      with_fixes("IndenterInTiltedBox", "fix a all indent 5 sphere 0.2 -3 6.1 2.2 units box",
                 "f_a f_a[*]", small_melt() + kTilt),
      with_fixes("WallsUnderBarostat",
                 tallied("wall", "all wall/lj93 zlo EDGE 3 1 2.5 zhi EDGE 3 1 2.5") +
                     "unfix md\nfix md all npt temp 2 2 0.2 x 2 2 1 y 2 2 1\n",
                 "f_wall f_wall[*] lx", open_melt("p p f")),
      with_fixes("MovingMirror",
                 "variable piston equal vdisplace(0.1,1)\n"
                 "fix wall all wall/reflect zlo v_piston zhi 2.9",
                 "", open_melt("p p f")),
      with_fixes(
          "MirrorInShrinkWrappedBox",
          "fix wall all wall/reflect ylo EDGE\nfix self odd spring/self 2\n"
          "fix middle all recenter INIT NULL NULL\nfix add all addforce 0 v_wiggle 0 every 7\n"
          "unfix md\nfix md all nve/limit 0.015\natom_modify sort 5 1",
          "f_self f_middle f_add f_md", "boundary p fs s\n" + small_melt() + kFixedSchedule),
      with_atom_stress("InsideRegions",
                       R"(
          region box block EDGE EDGE EDGE EDGE EDGE INF
          region ball sphere 3.3 2.5 2.5 5.5 units box
          region can cylinder x 2.5 2.5 4.4 -1 7.7 units box
          region wedge prism -2 8 -1.5 6 -1 6 0.8 0.3 0.4 units box
          region floor plane 0 0 -1.5 0.1 0.05 1 units box)" +
                           tallied("a", "all wall/region box lj93 1 1 2.5") +
                           tallied("b", "all wall/region ball lj126 1 1 2.5") +
                           tallied("c", "odd wall/region can lj1043 1 1 2.5") +
                           tallied("d", "all wall/region wedge harmonic 2 0 2.5") +
                           tallied("e", "all wall/region floor morse 1 1.5 1.2 3"),
                       "f_a f_a[*] f_b f_b[*] f_c f_c[*] f_d f_d[*] f_e f_e[*]", open_melt()),
      with_atom_stress("OutsideRegions",
                       R"(
          region box block 2 4 1 3 -3 -1 side out units box
          region ball sphere -2 2 2 1 side out units box
          region can cylinder z 3 2 1.5 6 8 side out units box
          region beyond plane 8 0 0 1 0.1 0 side out units box)" +
                           tallied("a", "all wall/region box harmonic 2 0 2.5") +
                           tallied("b", "all wall/region ball harmonic 2 0 2.5") +
                           tallied("c", "all wall/region can harmonic 2 0 2.5") +
                           tallied("d", "all wall/region beyond harmonic 2 0 2.5"),
                       "f_a f_a[*] f_b f_b[*] f_c f_c[*] f_d f_d[1] f_d[2]", open_melt()),
  };
}

std::vector<RunCase> over_runs() {
  return {{"StateOverRuns",
           {small_melt(), kTwoGroups, R"(
                variable k equal 2
                unfix md
                fix md all nve/limit 0.012
                fix self odd spring/self v_k
                fix add all addforce v_k 0 0 every 8)",
            full_output("f_md f_self f_add"), "run 13", "run 9 pre no", "variable k equal 1+step/9",
            "run 11", "undump atoms\nreset_timestep 3\nvariable k equal 3", "run 12"}},
          {"VariablesBehindLateDumps",
           {small_melt(), kTwoGroups, kWiggle,
            "fix add odd addforce v_wiggle 0 0\nfix still all momentum 3 linear 1 1 1",
            full_output("f_add"), "thermo 20\ndump_modify atoms every 7\nrun 40"}},
          {"WallUnderController",
           {open_melt("p p f"), R"(
                variable top internal 5.5
                fix wall all wall/harmonic zhi v_top 20 0 1.5 units box
                fix hold all controller 5 1 -0.5 0 0 c_thermo_temp 2 top)",
            full_output("f_wall v_top"), "run 30"}}};
}

INSTANTIATE_TEST_SUITE_P(AtomForces, Trajectory, in_both_precisions(forces()), run_name);
INSTANTIATE_TEST_SUITE_P(Walls, Trajectory, in_both_precisions(walls()), run_name);
INSTANTIATE_TEST_SUITE_P(AtomFixes, Trajectory, in_double(over_runs()), run_name);

using AtomFix = DeviceTest;

TEST_F(AtomFix, NamesEachOptionThatRunsOnTheHost) {
  Simulation gpu(resident_arguments(Precision::kMixed));
  gpu.execute(open_melt("p p f") + R"(
      compute energy all pe/atom
      variable each atom c_energy
      variable grow equal 9+xcm(all,x)
      region swelling sphere 0 0 0 v_grow
      region lidless block 0 1 0 1 0 1 open 6
      region around prism 20 21 0 1 0 1 0.1 0 0 side out
      fix a all addforce v_each 0 0
      fix e all aveforce 0 0 0 region swelling
      fix f all wall/region lidless lj93 1 1 1
      fix g all wall/region around lj93 1 1 1
      fix h all wall/lj93 zlo EDGE 1 1 1 fld yes
      fix i all indent 1 cone z 0 0 1 2 0 1
      run 1)");
  for (const char* cause :
       {"a addforce with variable each", "e aveforce with variable grow in region swelling",
        "f wall/region with open block region lidless",
        "g wall/region with the outside of prism region around", "h wall/lj93 with fld yes",
        "i indent with cone"}) {
    EXPECT_THAT(gpu.log_lines("Tessera runs on the host:"), testing::ElementsAre(HasSubstr(cause)));
  }
}

TEST_F(AtomFix, NegativeStiffnessStopsTheRunButNotTheNext) {
  Simulation gpu(resident_arguments(Precision::kMixed));
  EXPECT_THAT(gpu.error_from(small_melt() +
                             "variable k equal 5.5-step\nfix self all spring/self v_k\nrun 20"),
              AllOf(HasSubstr("Variable k of fix self"), HasSubstr("at step 6.")));
  Simulation cpu;
  cpu.execute(small_melt() + "variable k equal 5.5-step\nfix self all spring/self v_k\nrun 5");
  const auto velocities = [](const Simulation& simulation) {
    return Snapshot{{"velocity", per_atom_quantity(simulation, simulation.lammps()->atom->v, 3)}};
  };
  expect_close(velocities(gpu), velocities(cpu), {1e-4, 1e-4});
  EXPECT_EQ(gpu.error_from("variable k equal 1\nrun 5"), "no error");
}

TEST_F(AtomFix, NamesMomentumOnlyIfItFollowsFixOfHost) {
  Simulation gpu(resident_arguments(Precision::kMixed));
  gpu.execute(small_melt() + R"(
      fix early all momentum 2 linear 1 1 1
      fix mean all ave/time 5 1 5 c_thermo_temp
      fix late all momentum 2 linear 1 1 1
      run 21)");
  EXPECT_THAT(gpu.log(),
              AllOf(testing::ContainsRegex("fix late momentum +2 +[0-9.]+  define it before"),
                    testing::Not(HasSubstr("fix early momentum"))));
}

}  // namespace
}  // namespace tessera::test
