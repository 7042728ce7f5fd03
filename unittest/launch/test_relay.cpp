// A run that is handed on, by restart files, between CPU and GPU jobs of different sizes.

#include <gmock/gmock.h>

#include <sstream>
#include <vector>

#include "unittest/launch/process.h"
#include "unittest/support/paths.h"

namespace tessera::test {
namespace {

// A body flies through a tethered crystal, under a barostat along z and a stretch along x.
const char* const kCrystalStart = R"(
    velocity all create 2 5 loop geom
    velocity all set 9 -7 8 sum yes units box
    region corner sphere 2 2 2 0.8
    group body region corner
    group free subtract all body
    unfix md
    fix marks all property/atom d_mark
    variable mark atom x+2*y+3*z
    set group all d_mark v_mark
)";

const char* const kCrystalFixes = R"(
    fix body body rigid/nvt single temp 2 2 0.3
    fix md free npt temp 2 2 0.2 z 4 4 1
    fix pull all deform 1 x erate 0.1
    fix hold free spring/self 2
    fix start all store/state 0 xu vy
    compute spread all msd
    variable moment atom d_mark*f_start[1]*vx+f_start[2]*fy
    compute moment all reduce sum v_moment
    thermo_style custom step pe press lx lz f_body f_md f_hold c_spread[4] c_moment
)";

const char* const kBackboneStart = R"(
    units real
    atom_style full
    bond_style harmonic
    angle_style charmm
    dihedral_style charmm
    improper_style harmonic
    pair_style lj/charmm/coul/charmm 8 12
    special_bonds charmm
    fix cmap all cmap "${cmap}/charmm22.cmap"
    read_data "${cmap}/gagg.data" fix cmap crossterm CMAP
    velocity all create 300 6 loop geom
)";

// Each leg ends after 13 steps, by a timeout or by fix halt in turn.
std::string leg_of(const std::string& system, int leg) {
  const std::string ending = leg % 2 == 0 ? "timer timeout 0.000001 every 13"
                                          : "fix stop all halt 1 v_done >= 13 error continue";
  return "\nneigh_modify every 4 delay 0 check no\nthermo_modify format float %.15g\nthermo 10\n" +
         ending + "\nrun 100\ntimer timeout off\nwrite_restart " + system + ".restart\nclear\n";
}

std::string script_of(int leg) {
  const std::string folder = (lammps_source() / "examples/cmap").string();
  const std::string crystal =
      leg == 0 ? kCrystal + kCrystalStart
               : "read_restart crystal.restart\nfix marks all property/atom d_mark\n";
  const std::string backbone =
      leg == 0 ? kBackboneStart
               : "read_restart backbone.restart\nfix cmap all cmap \"${cmap}/charmm22.cmap\"\n";
  std::string script = "variable done equal elapsed\n" + crystal + kCrystalFixes +
                       leg_of("crystal", leg) + backbone +
                       "fix md all nvt temp 300 300 50\nthermo_style custom step pe f_md f_cmap" +
                       leg_of("backbone", leg);
  const std::string mark = "${cmap}";
  for (size_t at = 0; (at = script.find(mark, at)) != std::string::npos;) {
    script.replace(at, mark.size(), folder);
  }
  return script;
}

void add_thermo_output(const Outcome& outcome, std::vector<double>& values) {
  expect_finished(outcome);
  std::istringstream lines(outcome.output);
  bool in_run = false;
  for (std::string line; std::getline(lines, line);) {
    std::istringstream fields(line);
    for (double value = 0; in_run && fields >> value;) values.push_back(value);
    in_run = line.find("Step") != std::string::npos || (in_run && line.rfind("Loop", 0) != 0);
  }
}

using Relay = LaunchOnDevice;

TEST_F(Relay, FollowsOneCpuRank) {
  const std::string gpu = " -sf gpu -pk gpu 1 precision double step resident";
  const auto job = [](int ranks) {
    return kMpirun + (" -np " + std::to_string(ranks) + " " + launcher());
  };
  const std::vector<std::string> jobs{job(3) + gpu, job(2) + gpu, launcher(), job(2) + gpu};

  std::string whole;
  std::vector<double> actual;
  for (int leg = 0; leg < static_cast<int>(jobs.size()); ++leg) {
    add_thermo_output(launch(jobs[leg], script_of(leg)), actual);
    whole += script_of(leg);
  }
  std::vector<double> expected;
  add_thermo_output(launch(launcher(), whole), expected);
  ASSERT_GT(expected.size(), 100U);
  EXPECT_THAT(actual, testing::Pointwise(testing::DoubleNear(1e-7), expected));
}

}  // namespace
}  // namespace tessera::test
