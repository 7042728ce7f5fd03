// The pair kernels on lists that have aged, and the check that says when they are too old.
#include <limits>

#include "lib/step/status.h"
#include "unittest/lib/device_scene.h"
#include "unittest/lib/dice.h"
#include "unittest/lib/needs_device.h"

namespace tessera::test {
namespace {

// Small enough that the Coulomb force of one missed pair stands out among randomly placed atoms.
constexpr double sigma = 0.15;

struct PairScene : DeviceScene {
  PairScene(const Scene& scene, Precision precision)
      : DeviceScene(scene, precision), potential(scene.cutoff, sigma), term(system) {
    update_terms = [this, scene] { set_up_pair_term(term, system, scene, potential); };
    update_terms();
    use(term);
  }

  TestPotential potential;
  PairTerm term;
};

// Changes no distance of one list range by more than `share` of the skin. The strain, the atoms'
// own moves, or both may use that up.
Scene aged(const Scene& scene, double share, Dice& dice) {
  const int dimension = scene.box.dimension;
  const double by_strain = 0.5 * dice.below(3);
  const double largest = std::min(by_strain * share * scene.skin / scene.reach(), 0.15);
  const double sheared = dice.one_in(2) ? 0 : largest / 2;
  const Vec3d normal = dice.vector(-1, dice.one_in(2) ? -0.9 : 1, dimension) * (largest - sheared);
  const Vec3d shear =
      dice.vector(-1, 1) * (sheared / 3) * Vec3d{1, dimension - 2.0, dimension - 2.0};
  Scene moved = strained(scene, {normal.x, normal.y, normal.z, shear.x, shear.y, shear.z},
                         dice.vector(-largest, largest, dimension));

  // With few atoms moving, most clusters stand still and only their slots come closer.
  const int rarity = dice.one_in(2) ? 1 : 20;
  const double distance = (1 - by_strain) * share * scene.skin / 2;
  for (Vec3d& position : moved.positions) {
    if (dice.one_in(rarity)) position += dice.direction(dimension) * distance;
  }
  return moved;
}

void expect_all_pairs_forces(PairScene& device, const Scene& scene, const Scene& at_rebuild,
                             Request request) {
  double extent = scene.reach();
  for (const Vec3d& position : scene.positions) extent = max(extent, std::sqrt(norm_sq(position)));
  const double distance_error =
      1e-14 * (extent + scene.box.bounding_size().x) +
      (device.system.precision == Precision::mixed ? 2e-6 * scene.reach() : 0);
  const ReferenceForces expected =
      all_pairs_forces(scene, at_rebuild, device.potential, distance_error);

  device.evaluate(device.term, request);
  const std::vector<Vec3d> forces = device.download(field::force);
  for (int atom = 0; atom < scene.count(); ++atom) {
    ASSERT_LE(std::sqrt(norm_sq(forces[atom] - expected.force[atom])), expected.force_slack[atom])
        << "atom " << atom;
  }
  if (!request.energy) return;
  const Sums<double> sums = device.forces.reported(device.term);
  EXPECT_NEAR(sums.energy + sums.coulomb_energy, expected.energy, expected.energy_slack);
}

using Variant = std::tuple<Arrangement, Layout, Precision>;
class PairForces : public NeedsDevice, public testing::WithParamInterface<Variant> {};

TEST_P(PairForces, MatchAllPairsUntilTheListsAreStale) {
  const auto [arrangement, layout, precision] = GetParam();
  const Forced forced(layout);
  for (int seed = 100; seed < 110 && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    const Scene scene = random_scene(arrangement, seed);
    PairScene device(scene, precision);
    expect_all_pairs_forces(device, scene, scene, {true, true});
    if (scene.skin == 0) continue;

    Dice dice(seed);
    for (const double share : {0.15, 0.5, 0.99}) {
      SCOPED_TRACE("share of the skin " + std::to_string(share));
      const Scene moved = aged(scene, share, dice);
      device.move_to(moved);
      ASSERT_EQ(device.check_lists(), InterruptCause::none);
      expect_all_pairs_forces(device, moved, scene, {dice.one_in(2), dice.one_in(3)});
    }
  }
}

std::string variant_name(const testing::TestParamInfo<Variant>& info) {
  const auto [arrangement, layout, precision] = info.param;
  return testing::PrintToString(arrangement) + "_" + testing::PrintToString(layout) +
         (precision == Precision::mixed ? "_Mixed" : "_Double");
}

INSTANTIATE_TEST_SUITE_P(, PairForces,
                         testing::Combine(testing::ValuesIn(all_arrangements()),
                                          testing::Values(Layout::tiles, Layout::atoms),
                                          testing::Values(Precision::mixed,
                                                          Precision::full_double)),
                         variant_name);

class StaleLists : public NeedsDevice {
 protected:
  // Two atoms just beyond the list range, with a periodic face between them.
  static Scene unlisted_pair(Vec3d direction) {
    Scene scene;
    scene.box = periodic_cube(20);
    scene.add_atom({0.1, 10, 10});
    scene.add_atom(Vec3d{20.1, 10, 10} - direction * (scene.reach() * 1.001));
    return scene;
  }

  static void expect_interrupt(const Scene& before, const Scene& after) {
    ASSERT_TRUE(all_pairs(before, before.reach()).empty());
    ASSERT_FALSE(all_pairs(after, after.cutoff).empty());
    PairScene device(before, Precision::mixed);
    device.evaluate(device.term);
    device.move_to(after);
    EXPECT_EQ(device.check_lists(), InterruptCause::stale_lists);
  }

  static std::string error_after_moving_to(Vec3d position) {
    Scene scene = unlisted_pair({1, 0, 0});
    PairScene device(scene, Precision::mixed);
    device.evaluate(device.term);
    scene.positions[1] = position;
    device.move_to(scene);
    try {
      device.evaluate(device.term);
    } catch (const Interrupted& error) {
      return error.what();
    }
    return "no error";
  }
};

TEST_F(StaleLists, TwoAtomsCrossHalfTheSkinEach) {
  const Scene before = unlisted_pair({1, 0, 0});
  Scene after = before;
  after.positions[0].x -= 0.51 * before.skin;
  after.positions[1].x += 0.51 * before.skin;
  expect_interrupt(before, after);
}

TEST_F(StaleLists, TheBoxShrinks) {
  const Scene before = unlisted_pair({1, 0, 0});
  expect_interrupt(before, strained(before, {-0.17, 0, 0, 0, 0, 0}));
}

TEST_F(StaleLists, TheBoxShrinksUnderAtomsThatStandStill) {
  const Scene before = unlisted_pair({1, 0, 0});
  Scene after = before;
  after.box = periodic_cube(20 - 1.02 * before.skin);
  expect_interrupt(before, after);
}

TEST_F(StaleLists, StrainAndMovesAddUp) {
  const Scene before = unlisted_pair({0.8, 0.6, 0});
  for (const Triangular& strain :
       {Triangular{-0.1, -0.1, 0, 0, 0, 0}, Triangular{0, 0, 0, -0.19, 0, 0}}) {
    Scene after = strained(before, strain);
    const Vec3d step = Vec3d{0.8, 0.6, 0} * (0.3 * before.skin);
    after.positions[0] -= step;
    after.positions[1] += step;
    expect_interrupt(before, after);
  }
}

TEST_F(StaleLists, NoMoveHidesAPair) {
  int hiding_moves = 0;
  for (int seed = 0; seed < 60; ++seed) {
    const Scene scene = random_scene(Arrangement::box_under_two_cutoffs, seed);
    Dice dice(seed);
    const Scene moved = aged(scene, dice.between(1, 2), dice);
    bool hides = false;
    for (const Pair& pair : all_pairs(moved, scene.cutoff)) {
      hides |= norm_sq(separation(scene, pair)) > square(scene.reach() * (1 + 1e-9));
    }
    if (!hides) continue;
    ++hiding_moves;
    PairScene device(scene, Precision::mixed);
    device.evaluate(device.term);
    device.move_to(moved);
    EXPECT_EQ(device.check_lists(), InterruptCause::stale_lists) << "seed " << seed;
  }
  EXPECT_GT(hiding_moves, 5);
}

TEST_F(StaleLists, ABadCoordinateNamesItsAtom) {
  using Limits = std::numeric_limits<double>;
  for (const double bad : {Limits::quiet_NaN(), Limits::infinity()}) {
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "atom 2 has a non-finite coordinate",
                        error_after_moving_to({1, bad, 1}));
  }
  for (const double far : {50.0, -1e12, 1e300}) {
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "atom 2 has run away",
                        error_after_moving_to({1, 1, far}));
  }
}

}  // namespace
}  // namespace tessera::test
