// Bond style quartic, in runs whose bonds break.

#include <gmock/gmock.h>

#include "atom.h"
#include "force.h"
#include "lammps.h"
#include "unittest/steps/trajectory.h"
#include "unittest/support/ranks.h"

namespace tessera::test {
namespace {

using testing::HasSubstr;

// A hot cubic net of 100 beads and 300 bonds, which are weak enough to break on most steps.
const char* const kNet = R"(
    atom_style bond
    lattice sc 0.85 origin 0.9 0.9 0.9
    region cells block 0 5 0 5 0 4
    create_box 3 cells bond/types 2 extra/bond/per/atom 8 extra/special/per/atom 40
    create_atoms 1 box
    mass * 1
    reset_atoms id sort yes
    group odd id 1:100:2
    group low id 1:40
    set group odd type 2
    special_bonds lj/coul 0 1 1
    pair_style lj/cut 2.0
    pair_coeff * * 1 1
    pair_coeff 1 2 1.3 0.95 1.15
    pair_coeff 2 2 0.7 1.02
    pair_modify shift yes
    bond_style zero
    bond_coeff *
    create_bonds many low low 2 0 1.1
    create_bonds many all all 1 0 1.1
    special_bonds lj/coul 1 1 1
    bond_style quartic
    bond_coeff 1 1200 -0.55 0.25 1.3 34.6878
    bond_coeff 2 900 -0.4 0.1 1.22 10
    velocity all create 4 4928 loop geom
    timestep 0.004
    neigh_modify every 1 delay 0 check yes
    fix md all nve
)";

std::string output(const std::string& columns = "") {
  return thermo_output("ebond " + columns) + "thermo 15\n";
}

// These read LAMMPS's own bonds.
std::string counted_output(const std::string& columns = "") {
  return R"(
      compute types all property/local btype
      compute lengths all bond/local dist
      compute left all reduce sum c_types c_lengths inputs local)" +
         output("c_left[*] " + columns);
}

const char* const kAtomTallies = R"(
    compute pair all pe/atom pair
    compute bond all pe/atom bond
    compute of_pairs all stress/atom NULL pair
    compute of_bonds all stress/atom NULL bond
    dump atoms all custom 15 output/atoms id fx c_pair c_bond c_of_pairs[*] c_of_bonds[*]
    dump_modify atoms sort id format float %.17g
)";

// Both files must give the energy of the bonds that are left, also once the box has shrunk so far
// that a forgotten break would be a bond again.
const char* const kSqueeze = "change_box all x scale 0.93 y scale 0.93 remap\nrun 0\n";
const std::string kFromFiles = std::string("write_restart net.restart\nwrite_data net.data\n") +
                               kSqueeze + "clear\nread_restart net.restart\n" + output() +
                               kSqueeze + R"(
    clear
    atom_style bond
    special_bonds lj/coul 1 1 1
    pair_style lj/cut 2.0
    bond_style quartic
    read_data net.data
)" + output("bonds") + kSqueeze;

void has_lost_bonds(const Simulation& simulation) {
  const LAMMPS_NS::Atom& atom = *simulation.lammps()->atom;
  double whole = 0;
  for (int i = 0; i < atom.nlocal; ++i) {
    for (int k = 0; k < atom.num_bond[i]; ++k) whole += atom.bond_type[i][k] > 0 ? 1 : 0;
  }
  const double copies = simulation.lammps()->force->newton_bond != 0 ? 1 : 2;
  EXPECT_THAT(sum_over_ranks({whole / copies})[0],
              testing::AllOf(testing::Gt(100), testing::Lt(280)));
}

RunCase breaking(const std::string& name, const std::vector<std::string>& script,
                 const std::string& obstacle = "") {
  return {name, script, obstacle, has_lost_bonds};
}

std::vector<RunCase> basics() {
  return {
      breaking("AtomTallies", {kNet, kAtomTallies, output(), "run 30"}),
      breaking("Files", {kNet, output(), "run 45", kFromFiles}),
      breaking("UnderBarostat",
               {kNet, "unfix md\nfix md all npt temp 4 4 0.2 aniso 1 1 2", output(), "run 30"}),
  };
}

std::vector<RunCase> settings() {
  return {
      breaking("CopiesOfBonds", {"newton on off", kNet, counted_output(), "run 45",
                                 "write_data net.data", kSqueeze}),
      // Atoms migrate and lists go stale many times between two outputs.
      breaking("DriftWithThinSkin",
               {kNet, "neighbor 0.06 bin\nvelocity all set 9 7 5 sum yes units box", output(),
                "thermo 50\nrun 50", kSqueeze}),
      breaking("ShortRuns", {kNet, counted_output(), "run 15 post no\nrun 7 pre no post no",
                             "pair_coeff 1 1 0.8 1.05\npair_style lj/cut 1.9\nrun 8"}),
      breaking("NewPairStyle", {kNet, output(), "run 15\npair_style zero 2\npair_coeff * *\nrun 5",
                                "pair_style lj/cut 1.5\npair_coeff * * 1 1\nrun 10"}),
      breaking("AdaptedPairs",
               {kNet, "variable depth equal ramp(1,2)",
                "fix adapt all adapt 4 pair lj/cut epsilon 1 * v_depth", output(), "run 30"}),
      breaking("Minimization", {kNet, output(), "run 15\nminimize 0 0 10 30", kSqueeze}),
      breaking("BesideFixBondBreak",
               {kNet, kFixedSchedule, "fix cut all bond/break 3 1 1.29", counted_output("f_cut[*]"),
                "run 30"},
               "bond/break"),
      breaking(
          "OtherPairStyle",
          {kNet, "pair_style morse 2\npair_coeff * * 1 4 1.1", kAtomTallies, output(), "run 30"},
          "a pair style other than lj/cut"),
  };
}

INSTANTIATE_TEST_SUITE_P(Quartic, Trajectory, in_both_precisions(basics()), run_name);
INSTANTIATE_TEST_SUITE_P(QuarticSettings, Trajectory, in_double(settings()), run_name);

using QuarticBonds = DeviceTest;

// In float, the round-off of these pairs would be 5% of the net forces.
TEST_F(QuarticBonds, StrongPairsAreCancelledInDouble) {
  const std::string script = kNet +
                             std::string("displace_atoms all random 0.03 0.03 0.03 5\nunfix md\n") +
                             "pair_coeff * * 1 2.5 1.25\nrun 1";
  Simulation cpu;
  Simulation gpu(resident_arguments(Precision::kMixed));
  cpu.execute(script);
  gpu.execute(script);
  EXPECT_THAT(gpu.log(), HasSubstr("the precision is double, since bond style quartic"));
  expect_close({{"forces", per_atom_quantity(gpu, gpu.lammps()->atom->f, 3)}},
               {{"forces", per_atom_quantity(cpu, cpu.lammps()->atom->f, 3)}},
               single_point_tolerance(Precision::kMixed));
}

// No bead of the large type has a bond.
TEST_F(QuarticBonds, UsualPairsStayInMixedPrecision) {
  Simulation gpu({"-sf", "gpu"});
  gpu.execute(kNet + std::string("pair_coeff 1 3 1 1.8\nrun 1"));
  EXPECT_THAT(gpu.log(), HasSubstr("Tessera precision: mixed"));
}

}  // namespace
}  // namespace tessera::test
