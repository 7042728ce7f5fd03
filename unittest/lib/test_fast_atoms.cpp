// The search around atoms that have moved over half the skin, against all pairs.
#include "lib/neighbor/fast_atoms.h"
#include "lib/step/status.h"
#include "unittest/lib/device_scene.h"
#include "unittest/lib/dice.h"
#include "unittest/lib/needs_device.h"

namespace tessera::test {
namespace {

struct Verdict {
  InterruptCause cause;
  double need;
};

// Without a term there are no ghosts, which the search must not count on.
Verdict verdict_on(const Scene& before, const Scene& after) {
  DeviceScene device(before, Precision::mixed);
  System& system = device.system;
  device.forces.configure({}, {}, device.ranges);
  device.forces.reserve();
  device.forces.rebuild(system.stream);
  device.move_to(after);
  device.forces.refresh(system.stream, SkinTest::off, Part::interior);
  check_fast_atoms(system.stream, system);
  device.forces.refresh(system.stream, SkinTest::off, Part::rest);
  fetch_status(system);
  return {review_status(system, 0, fail_on_warning),
          bit_cast<float>(device.read(system.slots.view().state, 1)[0].largest_need)};
}

// So that the rebuild moves no atom.
Scene wrapped(Scene scene) {
  for (Vec3d& position : scene.positions) {
    const Vec3d at = scene.box.fractional(position) + Vec3d{1e-15, 1e-15, 1e-15};
    const Vec3d boxes{std::floor(at.x), std::floor(at.y), std::floor(at.z)};
    position -= scene.box.translation(boxes.as<int>() * scene.box.periodic);
  }
  return scene;
}

double length(Vec3d vector) { return std::sqrt(norm_sq(vector)); }

double distance_outside(const Scene& scene, int atom) {
  const Vec3d at = scene.box.fractional(scene.positions[atom]);
  double outside = 0;
  for (int axis = 0; axis < scene.box.dimension; ++axis) {
    outside = max(outside, max(-at[axis], at[axis] - 1) / scene.box.fractional_margin(1)[axis]);
  }
  return outside;
}

double largest_closing(const Scene& before, const Scene& after) {
  double closing = 0;
  for (const Pair& pair : all_pairs(after, after.cutoff)) {
    closing = max(closing, length(separation(before, pair)) - length(separation(after, pair)));
  }
  return closing;
}

// Strains the box a little, and brings one pair that no list holds to just inside the cutoff.
Scene with_missed_pair(const Scene& before, const Pair& pair, Dice& dice) {
  const int dimension = before.box.dimension;
  const double largest = dice.below(2) * 0.05 * before.skin / before.reach();
  const Vec3d normal = dice.vector(-largest, largest, dimension);
  const Vec3d shear = dice.vector(-largest, largest) * Vec3d{1, dimension - 2.0, dimension - 2.0};
  Scene after = strained(before, {normal.x, normal.y, normal.z, shear.x, shear.y, shear.z},
                         dice.vector(-largest, largest, dimension));
  const Vec3d apart =
      after.positions[pair.j] + after.box.translation(pair.shift) - after.positions[pair.i];
  const Vec3d excess = apart * (1 - 0.999 * after.cutoff / length(apart));
  const double share = dice.between(0.35, 0.65);
  after.positions[pair.i] += excess * share;
  after.positions[pair.j] -= excess * (1 - share);
  return after;
}

class FastAtoms : public NeedsDevice {
 protected:
  // Atoms far apart, of which the first `fast` then move 0.8 skins.
  static InterruptCause after_moving(int atoms, int fast) {
    Scene before;
    before.box = periodic_cube(100);
    for (int atom = 0; atom < atoms; ++atom) {
      before.add_atom(Vec3i{atom % 24, atom / 24 % 24, atom / 576}.as<double>() * 4 +
                      Vec3d{1, 1, 1});
    }
    Scene after = before;
    for (int atom = 0; atom < fast; ++atom) after.positions[atom].z += 0.8 * before.skin;
    return verdict_on(before, after).cause;
  }
};

TEST_F(FastAtoms, EveryMissedPairIsFound) {
  int found_by_its_closing = 0;
  for (const Arrangement arrangement : all_arrangements()) {
    for (int seed = 0; seed < 20; ++seed) {
      SCOPED_TRACE(testing::PrintToString(arrangement) + ", seed " + std::to_string(seed));
      const Scene before = wrapped(random_scene(arrangement, seed));
      std::vector<Pair> unlisted;
      for (const Pair& pair : all_pairs(before, before.reach() + 0.2 * before.skin)) {
        if (pair.i != pair.j && length(separation(before, pair)) > before.reach()) {
          unlisted.push_back(pair);
        }
      }
      if (unlisted.empty()) continue;
      Dice dice(seed);
      const Pair pair = unlisted[dice.below(static_cast<int>(unlisted.size()))];
      const Scene after = with_missed_pair(before, pair, dice);
      const Verdict verdict = verdict_on(before, after);
      ASSERT_EQ(verdict.cause, InterruptCause::stale_lists);

      const double closing = largest_closing(before, after);
      if (2 * max(distance_outside(after, pair.i), distance_outside(after, pair.j)) > closing) {
        continue;
      }
      ASSERT_NEAR(verdict.need, closing, 1e-4);
      ++found_by_its_closing;
    }
  }
  EXPECT_GT(found_by_its_closing, 60);
}

// A periodic face lies between the two.
TEST_F(FastAtoms, APairMayCloseByTheWholeSkinAndNoMore) {
  Scene before;
  before.box = periodic_cube(20);
  before.add_atom({1.5, 10, 10});
  before.add_atom({21.5 - 2.9, 10, 10});
  for (const double skins : {0.99, 1.01}) {
    Scene after = before;
    after.positions[0].x -= 0.6 * before.skin;
    after.positions[1].x += (skins - 0.6) * before.skin;
    const Verdict verdict = verdict_on(before, after);
    EXPECT_EQ(verdict.cause, skins < 1 ? InterruptCause::none : InterruptCause::stale_lists);
    EXPECT_NEAR(verdict.need, skins * before.skin, 1e-4);
  }
}

TEST_F(FastAtoms, AShrinkingBoxBringsAnAtomToItsOwnImage) {
  Scene before;
  before.box = periodic_cube(1.01 * before.reach());
  before.add_atom({1, 1, 1});
  EXPECT_EQ(verdict_on(before, strained(before, {0, -0.17, 0, 0, 0, 0})).cause,
            InterruptCause::none);
  EXPECT_EQ(verdict_on(before, strained(before, {0, -0.18, 0, 0, 0, 0})).cause,
            InterruptCause::stale_lists);
}

TEST_F(FastAtoms, NoAtomGetsOverHalfTheSkinOutsideTheBox) {
  Scene before;
  before.box = periodic_cube(20);
  before.add_atom({5, 0.2 * before.skin, 5});
  for (const double outside : {0.49, 0.51}) {
    Scene after = before;
    after.positions[0].y = -outside * before.skin;
    EXPECT_EQ(verdict_on(before, after).cause,
              outside < 0.5 ? InterruptCause::none : InterruptCause::stale_lists);
  }
}

TEST_F(FastAtoms, TooManyOfThemMakeTheListsStale) {
  EXPECT_EQ(after_moving(5000, 100), InterruptCause::none);
  EXPECT_EQ(after_moving(5000, 1000), InterruptCause::stale_lists);
}

}  // namespace
}  // namespace tessera::test
