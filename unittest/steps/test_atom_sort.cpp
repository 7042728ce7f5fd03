// A system that is large enough for Tessera's own sort ends up in the CPU's order, with all that
// its atoms carry.

#include <cstring>

#include "atom.h"
#include "atom_vec.h"
#include "unittest/steps/trajectory.h"

namespace tessera::test {
namespace {

struct SortCase {
  const char* name;
  std::string script;
};

std::ostream& operator<<(std::ostream& out, const SortCase& sort) { return out << sort.name; }

// 102,400 atoms without forces, many of them outside their subdomains.
std::string scattered(const std::string& region, const std::string& then) {
  return "lattice fcc 0.8\nregion cells " + region + R"(
      create_box 2 cells
      create_atoms 1 box basis 2 2
      displace_atoms all random 3 3 3 1001
      pair_style zero 1.5
      pair_coeff * *
      fix more all property/atom d_weight i2_pair 2 ghost yes
      variable weight atom id/7
      set group all d_weight v_weight i2_pair[2] v_weight
      fix start all store/state 0 x vy
      )" +
         then;
}

const char* const kBlock = "block 0 32 0 32 0 25";

std::vector<SortCase> sort_cases() {
  return {
      {"Water", water(33, 33, 31) + R"(
          kspace_style none
          pair_style zero 4.0
          pair_coeff * *
          bond_style zero
          bond_coeff * 1.0
          angle_style zero
          angle_coeff * 109.47
          fix rigid all shake 1e-4 20 0 b 1 a 1
          run 0)"},
      {"TiltedBox", scattered("prism 0 32 0 32 0 25 3 -2 5", "mass * 1\nrun 0")},
      {"ShrunkBoxInMinimization",
       "boundary p s p\natom_modify map hash\n" + scattered(kBlock, "mass * 1\nminimize 0 0 0 0")},
      {"Ellipsoids", "atom_style ellipsoid\n" + scattered(kBlock, R"(
          set type 2 shape 1 2 3
          set type 2 quat/random 1002
          set group all mass v_weight
          run 0)")},
      // An offloaded run sorts on the CPU's steps.
      {"DuringRun", "atom_modify sort 1 0\n" + scattered("prism 0 32 0 32 0 25 3 0 0", R"(
          mass * 1
          velocity all create 1 1003 loop geom
          fix md all nve
          timestep 0.25
          neigh_modify every 1 delay 0 check no
          run 1)")},
  };
}

// The records by which the owned atoms would migrate, and then the ghosts' IDs.
std::vector<double> records_of(const Simulation& simulation) {
  const LAMMPS_NS::Atom& atom = *simulation.lammps()->atom;
  std::vector<double> records;
  std::vector<double> record(200);
  for (int index = 0; index < atom.nlocal; ++index) {
    const int size = atom.avec->pack_exchange(index, record.data());
    records.insert(records.end(), record.begin(), record.begin() + size);
  }
  records.insert(records.end(), atom.tag + atom.nlocal, atom.tag + atom.nlocal + atom.nghost);
  return records;
}

class AtomSort : public DeviceTest, public testing::WithParamInterface<SortCase> {};

TEST_P(AtomSort, GivesTheCpusOrder) {
  Simulation cpu;
  Simulation gpu;
  cpu.execute(GetParam().script);
  // Without the suffix, the CPU's own fixes move the atoms.
  gpu.execute("package gpu 1 step offload\n" + GetParam().script);
  const LAMMPS_NS::Atom& atom = *gpu.lammps()->atom;
  ASSERT_GE(atom.natoms, 100000);
  EXPECT_EQ(atom.sortfreq, cpu.lammps()->atom->sortfreq);
  EXPECT_EQ(atom.nextsort, cpu.lammps()->atom->nextsort);
  const std::vector<double> expected = records_of(cpu);
  const std::vector<double> actual = records_of(gpu);
  ASSERT_EQ(actual.size(), expected.size());
  EXPECT_EQ(std::memcmp(actual.data(), expected.data(), actual.size() * sizeof(double)), 0);
}

INSTANTIATE_TEST_SUITE_P(Output, AtomSort, testing::ValuesIn(sort_cases()),
                         [](const auto& info) { return std::string(info.param.name); });

}  // namespace
}  // namespace tessera::test
