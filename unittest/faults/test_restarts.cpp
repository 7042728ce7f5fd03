// However a resident run ends, its restart file holds what the CPU's would, and the device goes on
// from the CPU's file as the CPU does. test_launch has the same across rank counts, and with cmap.

#include <gmock/gmock.h>

#include "library.h"
#include "unittest/faults/kinds.h"
#include "unittest/steps/trajectory.h"
#include "unittest/support/one_rank_only.h"
#include "unittest/support/ranks.h"

namespace tessera::test {
namespace {

struct State {
  std::string name;
  std::string (*system)();
  // Given before the first run, and again after read_restart.
  std::string fixes;
  std::string thermo_columns;
  std::string dump_columns = {};
  // For the first run alone.
  std::string values = {};
};

std::ostream& operator<<(std::ostream& out, const State& state) { return out << state.name; }

std::string flying_melt() {
  return melt(3, 3, 3) + kTwoGroups + "velocity all set 9 -7 8 sum yes units box\n";
}

std::string tilted_melt() { return flying_melt() + "change_box all triclinic\n"; }

std::string molecules() { return Butanes().script(); }

std::vector<State> states() {
  return {
      {"ValuesOfAtoms", flying_melt,
       R"(neigh_modify every 1 check yes
          fix md all npt temp 2 2 0.2 aniso 4 4 1
          fix hold odd spring/self 3
          fix start all store/state 0 xu vy
          fix latest all store/state 4 yu fz
          fix marks all property/atom i_mark d_weight
          compute marks all property/atom i_mark d_weight
          compute spread all msd com yes
          compute memory all vacf
          compute moved all displace/atom)",
       "f_md f_md[*] f_hold c_spread[*] c_memory[4]",
       "f_start[*] f_latest[*] c_marks[*] c_moved[4]",
       "variable mark atom id%7\nset group all i_mark v_mark\nset group odd d_weight 0.25"},
      {"RescalingBaths", flying_melt,
       R"(fix md all nve
          fix first odd temp/csvr 2 2 0.1 92
          fix second even temp/berendsen 1 1 0.1
          fix third all temp/rescale 2 40 40 0.01 0.1
          fix squeeze all press/berendsen iso 4 4 2)",
       "f_first f_second f_third"},
      {"Shear", tilted_melt,
       R"(fix md all nvt/sllod temp 2 2 0.2
          fix shear all deform 1 xy erate 0.8 z wiggle 0.2 0.3 remap v units box)",
       "f_md xy lz"},
      {"AdaptedPairs", flying_melt,
       R"(fix md all nve
          variable depth equal 1-0.01*step
          fix fade all adapt 3 pair lj/cut epsilon 1 1 v_depth)",
       ""},
      {"Ellipsoids", [] { return ellipsoids(3); },
       R"(pair_style gayberne 1 3 1 3.5
          pair_coeff * * 1 1 1 0.5 0.2 1 0.5 0.2
          fix md all npt/asphere temp 1 1 0.2 iso 0.1 0.1 1
          compute turn all property/atom quatw quati)",
       "f_md", "c_turn[*] angmomx"},
      {"ShakeAndMesh", molecules,
       R"(kspace_style pppm 1e-3
          fix rigid all shake 1e-12 200 0 b 1 a 1
          fix md all npt temp 400 400 50 iso 1 1 500)",
       "f_md"},
      {"SmallBodies", molecules,
       R"(kspace_style pppm 1e-3
          fix md all rigid/nvt/small molecule temp 400 400 50)",
       "f_md"},
      {"LargeBodies", molecules,
       R"(kspace_style pppm 1e-3
          fix md all rigid/npt molecule temp 400 400 50 iso 1 1 500 infile state.restart.rigid)",
       "f_md"},
  };
}

// Each writes the file on step 13, which has no output and no scheduled rebuild.
const char* const kPlainEnd = "run 13\nwrite_restart state.restart";
const char* const kInterruptions[] = {
    "timer timeout 0.000001 every 13\nrun 100\nwrite_restart state.restart",
    "variable now equal step\nfix stop all halt 13 v_now > 0\nrun 100\nwrite_restart "
    "state.restart"};
const char* const kInMidRun = "restart 13 state.restart other.restart\nrun 15";

class Restart : public DeviceTest, public testing::WithParamInterface<State> {
 protected:
  static void write(Simulation&& writer, const std::string& ending) {
    const State& state = GetParam();
    write_shared_file("state.restart.rigid", "0\n");
    writer.execute(state.system() + "unfix md\n" + kFixedSchedule + state.fixes + "\n" +
                   state.values + thermo_output(state.thermo_columns) + ending);
  }

  static Snapshot read(Simulation&& reader) {
    const State& state = GetParam();
    start_transcript();
    reader.execute(std::string("read_restart state.restart\n") + kFixedSchedule + state.fixes +
                   full_output(state.thermo_columns, state.dump_columns) +
                   "dump_modify atoms every 10");
    EXPECT_EQ(lammps_get_thermo(reader.lammps(), "step"), 13);
    reader.execute("run 7");
    EXPECT_THAT(reader.log(), testing::Not(testing::HasSubstr("Unused restart file")));
    return read_transcript(reader);
  }

  const std::vector<std::string> resident_ = resident_arguments(Precision::kDouble);
};

#if TESSERA_LAMMPS_DATE < 20260704
const OneRankOnly kLateWraps(
    "*/Restart.*/Shear",
    "this LAMMPS's write_restart wraps atoms without remapping their velocities");
#endif

TEST_P(Restart, FollowsTheCpuAfterEveryKindOfEnd) {
  write(Simulation(), kPlainEnd);
  const Snapshot expected = read(Simulation());
  expect_close(read(Simulation(resident_)), expected, kDoubleTolerance);
  for (const char* ending : kInterruptions) {
    SCOPED_TRACE(ending);
    write(Simulation(resident_), ending);
    expect_close(read(Simulation()), expected, kDoubleTolerance);
  }

  // Such a step rebuilds the lists, and so wraps the atoms.
  write(Simulation(), kInMidRun);
  const Snapshot after_rebuild = read(Simulation());
  write(Simulation(resident_), kInMidRun);
  expect_close(read(Simulation()), after_rebuild, kDoubleTolerance);
}

INSTANTIATE_TEST_SUITE_P(States, Restart, testing::ValuesIn(states()),
                         [](const auto& info) { return info.param.name; });

}  // namespace
}  // namespace tessera::test
