// Tile lists, per-atom lists and unpacked host lists against an all-pairs search.
#include <set>

#include "unittest/lib/listed_pairs.h"
#include "unittest/lib/needs_device.h"

namespace tessera::test {
namespace {

constexpr int seeds = 24;

// A slot near one atom of a cluster is listed with all of them.
std::string tile_fault(const Scene& scene, const Listing& listing) {
  return first_fault(scene, listing, (max_cluster_extent + 1.001) * scene.reach());
}

std::string atom_fault(const Scene& scene, const Listing& listing) {
  return first_fault(scene, listing, 1.001 * scene.reach());
}

class Lists : public NeedsDevice, public testing::WithParamInterface<Arrangement> {};

TEST_P(Lists, TilesHoldEachPairOnce) {
  for (int seed = 0; seed < seeds; ++seed) {
    const Scene scene = random_scene(GetParam(), seed);
    ASSERT_EQ(tile_fault(scene, list_in_tiles(scene, Shell::half)), "") << "seed " << seed;
  }
}

TEST_P(Lists, TilesOverAFullShellHoldEachPairOnce) {
  for (int seed = seeds; seed < seeds + seeds / 2; ++seed) {
    const Scene scene = random_scene(GetParam(), seed);
    ASSERT_EQ(tile_fault(scene, list_in_tiles(scene, Shell::full)), "") << "seed " << seed;
  }
}

TEST_P(Lists, AtomListsHoldEachPairFromBothSides) {
  for (int seed = 0; seed < seeds; ++seed) {
    const Scene scene = random_scene(GetParam(), seed);
    const int lanes = 1 << seed % 6;
    ASSERT_EQ(atom_fault(scene, list_by_atom(scene, lanes)), "") << "seed " << seed;
  }
}

// Each number of lanes meets a host list of the device's own range, and a longer one.
TEST_P(Lists, UnpackedListsHoldEachPairFromBothSides) {
  for (int seed = 0; seed < seeds / 2; ++seed) {
    const Scene scene = random_scene(GetParam(), seed);
    const int lanes = 1 << seed % 6;
    const double host_reach = scene.reach() * (seed < 6 ? 1 : 1.2);
    ASSERT_EQ(atom_fault(scene, list_unpacked(scene, lanes, host_reach)), "") << "seed " << seed;
  }
}

INSTANTIATE_TEST_SUITE_P(, Lists, testing::ValuesIn(all_arrangements()),
                         testing::PrintToStringParamName());

// These keep the seeds above honest about what they reach.
using ListCoverage = NeedsDevice;

TEST_F(ListCoverage, ClumpsOverflowTheFirstGuess) {
  int regrown_tiles = 0;
  int regrown_atom_lists = 0;
  for (int seed = 0; seed < 6; ++seed) {
    const Scene scene = random_scene(Arrangement::dense_clump, seed);
    regrown_tiles += list_in_tiles(scene, Shell::half).builds > 1 ? 1 : 0;
    regrown_atom_lists += list_by_atom(scene, 1).builds > 1 ? 1 : 0;
  }
  EXPECT_GT(regrown_tiles, 0);
  EXPECT_GT(regrown_atom_lists, 0);
}

TEST_F(ListCoverage, ScenesHaveEveryKindOfPair) {
  std::set<PairKind> kinds;
  for (int seed = 0; seed < seeds; ++seed) {
    const Scene scene = random_scene(Arrangement::box_under_two_cutoffs, seed);
    for (const Pair& pair : all_pairs(scene, scene.reach())) kinds.insert(kind_of(scene, pair));
  }
  EXPECT_EQ(kinds.size(), 5U);
}

// There a float cannot tell the atoms of a droplet apart.
TEST_F(ListCoverage, DropletFarFromTheCentreGetsItsOwnPairs) {
  Scene scene;
  scene.box = periodic_cube(1e8);
  for (int atom = 0; atom < 125; ++atom) {
    scene.add_atom(Vec3i{atom % 5, atom / 5 % 5, atom / 25}.as<double>() * 1.3 + Vec3d{9, 9, 9});
  }
  for (const int lanes : {1, 2}) EXPECT_EQ(atom_fault(scene, list_by_atom(scene, lanes)), "");
}

TEST_F(ListCoverage, OnlyTheNearImageOfAnExcludedPartnerIsLeftOut) {
  Scene scene;
  scene.box = Box::make({}, {3.5, 20, 20, 0, 0, 0}, {1, 1, 1}, 3);
  scene.add_atom({1, 5, 5});
  scene.add_atom({2, 5, 5});
  scene.specials = {{{0, 1}, {1, 1}}, {{2, PairKind::excluded}, {1, PairKind::excluded}}};
  for (const Listing& listing : {list_in_tiles(scene, Shell::half), list_by_atom(scene, 1)}) {
    std::multiset<double> distances;
    for (const ListedPair& listed : listing.pairs) {
      const double distance = std::fabs(separation(scene, listed.pair).x);
      if (distance < scene.reach()) distances.insert(distance);
    }
    EXPECT_EQ(distances, (std::multiset<double>{2.5, 2.5}));
  }
}

}  // namespace
}  // namespace tessera::test
