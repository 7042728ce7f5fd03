// Fix cmap.

#include <gmock/gmock.h>

#include <cmath>

#include "fix.h"
#include "lammps.h"
#include "modify.h"
#include "unittest/steps/trajectory.h"
#include "unittest/support/paths.h"
#include "unittest/support/ranks.h"

namespace tessera::test {
namespace {

std::string quoted(const std::string& path) {
  return "\"" + (lammps_source() / path).string() + "\"";
}

std::string fix_cmap() {
  return "\nfix cmap all cmap " + quoted("potentials/charmm36.cmap") + "\n";
}

// LAMMPS's example, a peptide of four residues, under a pair style that has a device form.
std::string example() {
  return R"(
      units real
      atom_style full
      bond_style harmonic
      angle_style charmm
      dihedral_style charmm
      improper_style harmonic
      pair_style lj/charmm/coul/charmm 8 12
      pair_modify mix arithmetic
      fix cmap all cmap )" +
         quoted("examples/cmap/charmm22.cmap") + "\nread_data " +
         quoted("examples/cmap/gagg.data") + R"( fix cmap crossterm CMAP
      special_bonds charmm
      neigh_modify every 1 delay 0
      velocity all create 300 7001 loop geom
      fix md all nve)";
}

// Each molecule of ethanol() gets a cross term of each type, along H-C-C-O-H. They fill more than
// a warp, and drift through the boundaries and from rank to rank.
std::string crowd(const std::string& before_fix = "") {
  constexpr int molecules = 8;
  constexpr int types = 6;
  // LAMMPS finds the members only after a section of atoms.
  std::string data = "cross terms\n\n1 atoms\n3 atom types\n" + std::to_string(molecules * types) +
                     " crossterms\n\n0 9 xlo xhi\n0 9 ylo yhi\n0 9 zlo zhi\n\n"
                     "Atoms\n\n1000 0 3 0 5 5 5\n\nCMAP\n\n";
  for (int term = 0; term < molecules * types; ++term) {
    data += std::to_string(term + 1) + " " + std::to_string(term % types + 1);
    for (const int member : {4 + term % 3, 1, 2, 3, 9}) {
      data += " " + std::to_string(12 * (term / types) + member);
    }
    data += "\n";
  }
  write_shared_file("cmap.data", data);
  return ethanol() + before_fix + fix_cmap() + R"(
      read_data cmap.data add merge fix cmap crossterm CMAP
      velocity all set -0.06 0.05 -0.04 sum yes units box
      timestep 0.5
  )";
}

std::string run_with_atom_tallies(int steps = 50) {
  return "compute energy all pe/atom\ncompute stress all stress/atom NULL virial" +
         full_output("f_cmap", "c_energy c_stress[*]") + "run " + std::to_string(steps);
}

void has_cross_terms(const Simulation& simulation) {
  EXPECT_GT(std::fabs(simulation.lammps()->modify->get_fix_by_id("cmap")->compute_scalar()), 0.1);
}

std::vector<RunCase> in_any_precision() {
  return {
      {"Example", {example(), run_with_atom_tallies(100)}, "", has_cross_terms},
      {"Crowd", {crowd(), run_with_atom_tallies(100)}, "", has_cross_terms},
  };
}

std::vector<RunCase> with_other_commands() {
  const std::string run = run_with_atom_tallies();
  const std::string npt = "unfix md\nfix md all npt temp 400 400 50 aniso 1 1 300";
  return {
      {"TiltedUnderBarostatAndShake",
       {crowd(), "change_box all triclinic xy final 2.1 xz final -1.4 remap units box",
        kShakeEthanol, npt, run}},
      {"LeftOutOfTotals", {crowd(), "fix_modify cmap energy no virial no", npt, run}},
      {"EnergyOnStepsWithoutTallies",
       {crowd(), "fix mean all ave/time 3 2 9 f_cmap file output/mean format \" %.17g\"",
        "thermo_style custom step f_cmap\nthermo_modify format float %.17g\nthermo 10\nrun 30"}},
      {"TalliesSampledOnDevice",
       {crowd(), R"(
            compute pairs all pe/atom pair
            compute fixes all pe/atom fix
            compute stress all stress/atom NULL fix
            compute sums all reduce sumsq c_pairs c_fixes c_stress[*])",
        thermo_output("c_sums[*]"), "run 20"}},
      {"SeveralRuns",
       {crowd(), full_output("f_cmap"), "run 20", "run 15 pre no", "unfix cmap", thermo_output(),
        "run 15"}},
      {"AfterFixOnForces",
       {crowd("group first id 1:6\nfix hold first setforce 0 NULL NULL"), run},
       "fix cmap cmap with fix hold defined before it"},
      {"Minimization", {example(), thermo_output("f_cmap"), "minimize 0 0 10 100"}},
      {"Respa",
       {example(), "run_style respa 2 2 bond 1 dihedral 2 pair 2", thermo_output("f_cmap"),
        "run 10"},
       "respa"},
  };
}

INSTANTIATE_TEST_SUITE_P(Cmap, Trajectory, in_both_precisions(in_any_precision()), run_name);
INSTANTIATE_TEST_SUITE_P(CmapAnd, Trajectory, in_double(on_both_layouts(with_other_commands())),
                         run_name);

Snapshot after_restart(Simulation&& writer, Simulation&& reader) {
  writer.execute(crowd() + "run 30\nwrite_restart cmap.restart");
  start_transcript();
  reader.execute("read_restart cmap.restart" + fix_cmap() +
                 "neighbor 1.0 bin\nneigh_modify every 1 delay 0\nfix md all nve\n" +
                 run_with_atom_tallies(20));
  return read_transcript(reader);
}

using Cmap = DeviceTest;

TEST_F(Cmap, RestartFilesMoveBetweenCpuAndDevice) {
  const std::vector<std::string> resident = resident_arguments(Precision::kDouble);
  const Snapshot expected = after_restart(Simulation(), Simulation());
  ASSERT_GT(expected.at("thermo f_cmap").scale, 1);
  expect_close(after_restart(Simulation(resident), Simulation()), expected, kDoubleTolerance);
  expect_close(after_restart(Simulation(), Simulation(resident)), expected, kDoubleTolerance);
}

}  // namespace
}  // namespace tessera::test
