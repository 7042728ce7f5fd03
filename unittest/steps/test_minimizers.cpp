// Minimizations with the atoms on the device follow the CPU's, iteration by iteration.

#include <gmock/gmock.h>
#include <mpi.h>

#include "library.h"
#include "unittest/steps/trajectory.h"

namespace tessera::test {
namespace {

// The skin is thin, so that lists are rebuilt and atoms wrapped in the middle of a line search.
std::string rough_crystal() {
  return small_melt() + kTwoGroups + R"(
      displace_atoms all move 0.38 0.38 0.4 units box
      displace_atoms all random 0.1 0.1 0.1 77 units box
      pair_modify shift yes
      neighbor 0.1 bin
)";
}

const char* const kTilt =
    "change_box all triclinic xy final 0.4 xz final -0.3 yz final 0.2 remap units box\n";

RunCase minimized(const std::string& name, const std::string& system, const std::string& commands,
                  const std::string& columns = "", const std::string& obstacle = "") {
  return {
      name,
      {system, thermo_output("fnorm fmax dt nbuild " + columns), "thermo 3", commands,
       "write_dump all custom output/final id xu yu zu vx fx modify sort id format float %.15g"},
      obstacle};
}

RunCase with_settings(const std::string& name, const std::string& settings,
                      const std::string& limits = "0 0 12 1000") {
  return minimized(name, rough_crystal(), settings + "\nminimize " + limits);
}

std::vector<RunCase> line_searches() {
  return {
      with_settings("Quadratic", ""),
      with_settings("Backtrack", "min_modify line backtrack dmax 0.2"),
      with_settings("ForceZero", "min_modify line forcezero"),
      with_settings("SteepestDescent", "min_style sd"),
      with_settings("Evaluations", "", "0 0 100 9"),
      with_settings("EnergyTolerance", "", "1e-3 0 100 1000"),
      with_settings("TwoNorm", "", "0 20 100 1000"),
      with_settings("MaxNorm", "min_modify norm max", "0 5 100 1000"),
      with_settings("InfNorm", "min_modify norm inf", "0 5 100 1000"),
      with_settings("NoIterations", "", "0 0 0 0"),
      with_settings("RebuildsAlways", "neigh_modify check no", "0 0 4 100"),
      minimized("TwoDimensions", disks(), "minimize 0 0 8 100"),
      minimized("Water", water(3, 3, 3), "minimize 0 0 6 100\nrun 3\nminimize 0 0 2 100"),
  };
}

std::vector<RunCase> damped_dynamics() {
  const auto fire = [](const std::string& name, const std::string& settings,
                       const std::string& limits = "0 0 40 1000") {
    return with_settings(name, "min_style fire\nmin_modify delaystep 4 " + settings, limits);
  };
  return {
      fire("Fire", ""),
      fire("Leapfrog", "integrator leapfrog dmax 0.01"),
      fire("ExplicitEuler", "integrator eulerexplicit halfstepback no initialdelay no"),
      fire("AbcFire", "abcfire yes dmax 0.01"),
      fire("FireEnergyTolerance", "", "1e-3 0 200 1000"),
      fire("FireForceTolerance", "norm max", "0 2 200 1000"),
      fire("Stuck", "vdfmax 1 tmin 1 dmax 1\ntimestep 0.15"),
      with_settings("QuickMin", "min_style quickmin\nmin_modify dmax 0.005", "0 0 30 1000"),
      with_settings("QuickMinTolerance", "min_style quickmin", "1e-3 0 200 1000"),
      // After a rebuild the CPU kicks as many atoms as its rank had before.
      fire("Verlet", "integrator verlet\nneighbor 1.5 bin"),
  };
}

std::vector<RunCase> relaxing_boxes() {
  const auto relaxed = [](const std::string& name, const std::string& system,
                          const std::string& fix) {
    return minimized(name, system + "fix relax " + fix, "minimize 0 0 8 100",
                     "f_relax lx ly lz xy xz yz");
  };
  return {
      relaxed("Iso", rough_crystal(), "all box/relax iso 1 vmax 0.01"),
      relaxed("Triclinic", rough_crystal() + kTilt, "all box/relax tri 0 vmax 0.01"),
      relaxed("Deviatoric", rough_crystal() + kTilt,
              "all box/relax x 1 y 2 xy 0.3 vmax 0.01 nreset 2"),
      relaxed("Partial", rough_crystal(), "odd box/relax aniso 0 dilate partial vmax 0.003"),
      relaxed("Film", "boundary p p s\n" + rough_crystal(), "all box/relax x 0 y 0 vmax 0.01"),
      relaxed("Pppm", salt(2, 2, 2), "all box/relax iso 0 vmax 0.003"),
      relaxed("Ewald", salt(2, 2, 2) + "kspace_style ewald 1e-5\n", "all box/relax iso 0"),
  };
}

RunCase through_host(RunCase run_case) {
  run_case.check = [](const Simulation& simulation) {
    if (simulation.log_lines("Tessera step: resident").empty()) return;
    EXPECT_THAT(simulation.log(), testing::HasSubstr("rebuilds for tilted open faces"));
  };
  return run_case;
}

std::vector<RunCase> with_fixes_and_output() {
  const std::string minimize = "\nminimize 0 0 7 100";
  const std::string slab =
      "boundary p p f\n" + small_melt() + kTwoGroups + "change_box all z delta -1 1 units box\n";
  return {
      minimized("ForcesOnDevice", slab,
                R"(
          fix wall all wall/lj93 zlo EDGE 1 1 2.5
          fix_modify wall energy yes
          fix hold odd spring/self 5
          fix_modify hold energy yes
          fix pull even addforce 0.2 0 0
          fix_modify pull energy yes
          fix flat odd setforce NULL 0 NULL
          thermo_style custom step pe f_wall f_hold f_flat[2]
          thermo_modify format float %.15g)" +
                    minimize),
      minimized("IdleFixes", rough_crystal() + "unfix md\n" + kEveryStep, R"(
          fix md all nvt temp 1 1 0.5
          fix mean all ave/time 1 2 2 c_thermo_pe
          run 4)" + minimize + "\nrun 4"),
      minimized("Restrain", "atom_modify map array\n" + rough_crystal(),
                "fix tie all restrain bond 1 2 50 50 1.0\nfix_modify tie energy yes" + minimize, "",
                "fix tie restrain"),
      // The CPU's restraints are wrong in their virial, and across a face.
      minimized("Shake", ethanol() + "neighbor 0.2 bin\n", R"(
          displace_atoms all move 3.5 3.5 3.5 units box
          fix rigid all shake 1e-12 200 4 b 2 3 a 2 kbond 900
          fix_modify rigid virial no
          compute each all pe/atom fix
          compute sum all reduce sumsq c_each
          thermo_style custom step pe press fnorm f_rigid c_sum
          thermo_modify format float %.17g
          thermo 5)" + minimize + "\nrun 3"),
      minimized("SwitchedSprings", rough_crystal(),
                "fix switch all ti/spring 2 8 3 function 2" + minimize, "", "fix switch ti/spring"),
      minimized("RebuildThatAFixCallsFor", "boundary p p s\n" + small_melt(), R"(
          region none block 0 0.01 0 0.01 0 0.01 units box
          fix dry all evaporate 10 1 none 55
          minimize 0 0 12 100)"),
      minimized("Halt", rough_crystal(),
                "variable now equal step\nfix stop all halt 1 v_now > 3 error continue" + minimize,
                "", "fix stop halt"),
      minimized("HostBonds", chains(2, 3, 3) + "suffix off\n",
                "bond_style harmonic\nbond_coeff 1 100 1.5\nneighbor 0.2 bin" + minimize, "",
                "bond_style harmonic"),
      through_host(minimized("RebuildsOnHost", "boundary f m p\n" + small_melt(), R"(
          change_box all x delta -2 2 y delta -2 2 triclinic xy final 0.3 units box
          displace_atoms all move 0 0 0.4 units box
          neighbor 0.1 bin)" + minimize)),
      minimized("PerAtomOutput", rough_crystal(), coordination_on_cpu("1.5") + R"(
          compute energy all pe/atom
          dump atoms all custom 2 output/atoms id x fy c_energy c_near
          dump_modify atoms sort id format float %.15g
          minimize 1e-3 0 100 1000)"),
      // Lists are built anew for each such output, so the count is not the CPU's.
      {"OutputThatEvaluatesForces",
       {rough_crystal(), "compute area all fep/ta 1 xy 1.001", thermo_output("fnorm c_area[1]"),
        "thermo 3", minimize, "min_style fire", minimize}},
      minimized("Newton", rough_crystal(), "min_style hftn\nminimize 0 0 1 5", "",
                "min_style hftn"),
  };
}

INSTANTIATE_TEST_SUITE_P(LineSearch, Trajectory, in_double(line_searches()), run_name);
INSTANTIATE_TEST_SUITE_P(DampedDynamics, Trajectory, in_double(damped_dynamics()), run_name);
INSTANTIATE_TEST_SUITE_P(BoxRelax, Trajectory, in_double(relaxing_boxes()), run_name);
INSTANTIATE_TEST_SUITE_P(Minimization, Trajectory, in_double(with_fixes_and_output()), run_name);

using Minimizer = DeviceTest;

TEST_F(Minimizer, KeepsSettingsFromBeforeThePackage) {
  const std::string settings = "min_modify dmax 0.01 line backtrack\n";
  const std::string script = rough_crystal() + "minimize 0 0 3 100";
  Simulation cpu;
  Simulation gpu;
  cpu.execute(settings + script);
  gpu.execute(settings + "package gpu 0\nsuffix gpu\n" + script);
  EXPECT_THAT(gpu.log(), testing::HasSubstr("Tessera step: resident"));
  EXPECT_NEAR(lammps_get_thermo(gpu.lammps(), "pe"), lammps_get_thermo(cpu.lammps(), "pe"), 1e-10);
}

TEST_F(Minimizer, GivesUpOnAtomsInOnePlaceAsTheCpuDoes) {
  const std::string script = small_melt() + "set atom 1*2 x 1 y 1 z 1\nminimize 0 0 5 2000";
  Simulation cpu;
  Simulation gpu({"-sf", "gpu"});
  cpu.execute(script);
  gpu.execute(script);
  EXPECT_THAT(gpu.log(), testing::HasSubstr("linesearch alpha is zero"));
  EXPECT_EQ(gpu.log_lines("Stopping criterion"), cpu.log_lines("Stopping criterion"));
}

TEST_F(Minimizer, LeavesTheAtomsWholeAfterAnError) {
  Simulation gpu({"-sf", "gpu"});
  gpu.execute(rough_crystal() + "fix relax all box/relax iso 1e6 vmax 2");
  EXPECT_THAT(gpu.error_from("minimize 0 0 5 100"), testing::HasSubstr("negative box length"));
  int owned = lammps_extract_setting(gpu.lammps(), "nlocal");
  MPI_Allreduce(MPI_IN_PLACE, &owned, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  EXPECT_EQ(owned, 144);
}

using ShakeRestraints = DeviceTest;

// A spring k (r - l)^2 has the virial -2 k r (r - l). This one lies across a face.
TEST_F(ShakeRestraints, HaveTheVirialOfTheirEnergy) {
  for (const char* step : {"resident", "offload"}) {
    Simulation simulation(words(std::string("-sf gpu -pk gpu 1 step ") + step));
    simulation.execute(R"(
        atom_style bond
        atom_modify map yes
        region space block 0 10 0 10 0 10
        create_box 1 space bond/types 1 extra/bond/per/atom 1 extra/special/per/atom 1
        create_atoms 1 single 0.9 5.2 5.3
        create_atoms 1 single 9.1 5.2 5.3
        mass 1 1
        pair_style lj/cut 2.5
        pair_coeff 1 1 1 1
        bond_style harmonic
        bond_coeff 1 7 1.0
        create_bonds single/bond 1 1 2
        fix rigid all shake 1e-8 20 0 b 1 kbond 3
        thermo_style custom step pe pxx
        thermo_modify norm no
        minimize 0 0 1 1
        variable r equal x[1]+10-x[2]
        variable error equal abs(pxx*vol+6*v_r*(v_r-1))+abs(pe-3*(v_r-1)^2)
        print 'stretched $(v_r>1.1&&v_r<1.7) right $(v_error<1e-10)')");
    EXPECT_THAT(simulation.log(), testing::HasSubstr("stretched 1 right 1")) << step;
  }
}

}  // namespace
}  // namespace tessera::test
