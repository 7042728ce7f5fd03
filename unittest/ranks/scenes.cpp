#include "unittest/ranks/scenes.h"

#include "atom.h"
#include "comm.h"
#include "lammps.h"
#include "unittest/support/paths.h"
#include "unittest/support/ranks.h"
#include "unittest/support/snapshot.h"
#include "unittest/support/systems.h"

namespace tessera::test {

std::string droplet() { return melt(3, 3, 3) + kVacuum; }

std::string water_droplet() {
  return water(3, 3, 3) + kVacuum + "kspace_modify mesh 18 16 20 gewald 0.3\n";
}

// A file holds the first ranks, because a fix would add data of its own to each migration.
std::string drift(int steps) {
  const std::string time = "(" + std::to_string(steps) + "*dt)";
  return "velocity all set $(lx/2/" + time + ") $(-ly/2/" + time + ") $(lz/2/" + time +
         "*(extract_setting(dimension)-2)) sum yes units box\n"
         "write_dump all custom first.ranks proc modify sort id header no\n";
}

void expect_most_atoms_changed_rank(const Simulation& simulation) {
  if (rank_count() == 1) return;
  const std::vector<double> now = owning_ranks(simulation);
  const std::vector<std::string> first = words(read_file("first.ranks"));
  ASSERT_EQ(now.size(), first.size());
  size_t changed = 0;
  for (size_t i = 0; i < now.size(); ++i) changed += now[i] != std::stod(first[i]) ? 1 : 0;
  EXPECT_GT(changed, now.size() / 2);
}

void expect_an_empty_rank(const Simulation& simulation) {
  if (rank_count() == 1) return;
  EXPECT_TRUE(on_any_rank(simulation.lammps()->atom->nlocal == 0));
}

void expect_shifted_planes(const Simulation& simulation) {
  EXPECT_EQ(simulation.lammps()->comm->layout, LAMMPS_NS::Comm::LAYOUT_NONUNIFORM);
}

void expect_bisected(const Simulation& simulation) {
  EXPECT_EQ(simulation.lammps()->comm->layout, LAMMPS_NS::Comm::LAYOUT_TILED);
}

}  // namespace tessera::test
