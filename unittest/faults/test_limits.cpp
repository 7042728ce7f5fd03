// What lies past a limit is refused at once, by name. Precision is no limit by default.

#include <gmock/gmock.h>

#include "library.h"
#include "unittest/support/simulation.h"
#include "unittest/support/systems.h"

namespace tessera::test {
namespace {

using testing::AllOf, testing::HasSubstr, testing::IsEmpty;

class Limit : public DeviceTest {
 protected:
  static std::string error_from(const std::string& script) {
    return Simulation(gpu_arguments(Precision::kMixed)).error_from(script);
  }
};

TEST_F(Limit, AtomTypes) {
  EXPECT_THAT(error_from("region space block 0 9 0 9 0 9\ncreate_box 46341 space\n"
                         "pair_style lj/cut 2.5"),
              HasSubstr("limit of 46340 atom types"));
}

// The second overflows the CPU class's own count of points.
TEST_F(Limit, MeshPoints) {
  for (const char* mesh : {"1024 1024 1024", "4096 4096 4096"}) {
    EXPECT_THAT(error_from(salt(2, 2, 2) + "kspace_modify gewald 0.3 mesh " + mesh + "\nrun 0"),
                AllOf(HasSubstr("limit of 2^30 points"), HasSubstr("longer Coulomb cutoff")));
  }
}

// Each atom is special to all 119 others, and has 2,300 neighbours, which is over LAMMPS's default.
TEST_F(Limit, NoneOnNeighborsOrSpecials) {
  const std::string script = R"(
      atom_style bond
      lattice sc 1
      region cells block 0 6 0 5 0 4
      create_box 1 cells bond/types 1 extra/bond/per/atom 119 extra/special/per/atom 119
      create_atoms 1 box
      displace_atoms all random 0.1 0.1 0.1 95
      mass 1 1
      bond_style zero
      bond_coeff 1
      pair_style zero 1.9
      pair_coeff * *
      create_bonds many all all 1 0 1.9
      special_bonds lj 0.3 0.5 0.7
      pair_style lj/cut 7.9
      pair_coeff * * 1 0.8
      )";
  Simulation cpu;
  Simulation gpu(gpu_arguments(Precision::kDouble));
  cpu.execute(script + "neigh_modify one 4000\nrun 0");
  gpu.execute(script + "run 0");
  EXPECT_NEAR(lammps_get_thermo(gpu.lammps(), "pe"), lammps_get_thermo(cpu.lammps(), "pe"), 1e-10);
}

struct Ending {
  const char* name;
  const char* commands;
};

std::ostream& operator<<(std::ostream& out, const Ending& ending) { return out << ending.name; }

const Ending kEndings[] = {
    {"LineSearch", "minimize 0 1e-12 500 5000"},
    {"EnergyTolerance", "minimize 1e-12 0 500 5000"},
    {"Newton", "min_style hftn\nminimize 0 1e-12 30 300"},
    {"Fire", "min_style fire\nminimize 1e-12 0 300 300"},
    {"Iterations", "minimize 0 0 4 100"},
    {"ForceTolerance", "minimize 0 0.1 500 5000"},
};

class DefaultMinimization : public DeviceTest, public testing::WithParamInterface<Ending> {};

TEST_P(DefaultMinimization, GivesTheCpusEnergy) {
  const std::string script = melt(3, 3, 2) + R"(
      change_box all x scale 0.9 y scale 0.94 z scale 0.92 remap
      pair_modify shift yes
      )" + GetParam().commands;
  Simulation cpu;
  Simulation gpu({"-sf", "gpu"});
  cpu.execute(script);
  gpu.execute(script);
  EXPECT_NEAR(lammps_get_thermo(gpu.lammps(), "pe") / lammps_get_thermo(cpu.lammps(), "pe"), 1,
              1e-8);
}

INSTANTIATE_TEST_SUITE_P(StrainedCrystal, DefaultMinimization, testing::ValuesIn(kEndings),
                         [](const auto& info) { return std::string(info.param.name); });

using Verify = DeviceTest;

TEST_F(Verify, WarnsOfWhatItSkips) {
  std::vector<std::string> arguments = gpu_arguments(Precision::kDouble);
  arguments.insert(arguments.end(), {"verify", "1"});
  Simulation gpu(arguments);
  gpu.execute(melt(2, 2, 2) + "run 1\nwrite_dump all atom frame.dump");
  EXPECT_THAT(gpu.log_lines("verify skips"), IsEmpty());
  gpu.execute("minimize 0 0 1 5\nrerun frame.dump dump x y z\nrun_style respa 2 2\nrun 1");
  EXPECT_THAT(gpu.log_lines("verify skips"),
              testing::ElementsAre(HasSubstr("minimization"), HasSubstr("single evaluations"),
                                   HasSubstr("run_style respa")));
}

}  // namespace
}  // namespace tessera::test
