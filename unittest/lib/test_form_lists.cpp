// The cutoff filter against an all-pairs search.
#include <algorithm>
#include <cstdlib>
#include <map>

#include "unittest/lib/device_scene.h"
#include "unittest/lib/dice.h"
#include "unittest/lib/listed_pairs.h"
#include "unittest/lib/needs_device.h"

namespace tessera::test {
namespace {

constexpr int seeds = 12;

EllipsoidParameters random_parameters(const Scene& scene, int seed) {
  Dice dice(seed);
  EllipsoidParameters parameters{{}, std::vector<ParticlePair>(atom_types * atom_types)};
  for (int i = 0; i < atom_types; ++i) {
    // The seeds go through every choice of which types are ellipsoids.
    parameters.types.push_back({(seed >> i & 1) != 0, {}, {}});
    for (int j = 0; j <= i; ++j) {
      const double cutoff = dice.one_in(6) ? 0 : scene.cutoff * min(dice.between(0.5, 1.3), 1.0);
      parameters.pairs[i * atom_types + j].cutoff = cutoff;
      parameters.pairs[j * atom_types + i].cutoff = cutoff;
    }
  }
  return parameters;
}

Pair either_way(const Pair& pair) { return std::min(pair, pair.mirrored()); }

void expect_pairs_in_range(const Scene& scene, int seed, Precision precision) {
  const EllipsoidParameters parameters = random_parameters(scene, seed);
  const auto is_sphere = [&](int atom) {
    return parameters.types[scene.atoms[atom].type].is_ellipsoid ? 0 : 1;
  };
  const auto past_cutoff = [&](const Pair& pair) {
    const int types = scene.atoms[pair.i].type * atom_types + scene.atoms[pair.j].type;
    return std::sqrt(norm_sq(separation(scene, pair))) - parameters.pairs[types].cutoff;
  };
  // Rounding decides a pair that is exactly at the cutoff.
  const double margin = precision == Precision::mixed ? 1e-6 : 1e-9;

  std::map<Pair, int> times_kept;
  const auto listings = list_by_form(scene, parameters, precision, 1 << seed % 6);
  for (int form = 0; form < form_count; ++form) {
    for (const auto& [pair, kind] : listings[form].pairs) {
      ASSERT_EQ(is_sphere(pair.i) + is_sphere(pair.j), form);
      ASSERT_LE(is_sphere(pair.i), is_sphere(pair.j));
      ASSERT_EQ(kind, kind_of(scene, pair));
      ASSERT_LT(past_cutoff(pair), margin);
      ASSERT_EQ(++times_kept[either_way(pair)], 1);
    }
  }
  for (const Pair& pair : all_pairs(scene, scene.cutoff)) {
    if (kind_of(scene, pair) == PairKind::excluded || past_cutoff(pair) > -margin) continue;
    ASSERT_EQ(times_kept.count(either_way(pair)), 1U) << pair.i << " with " << pair.j;
  }
}

class Filter : public NeedsDevice, public testing::WithParamInterface<Arrangement> {};

TEST_P(Filter, KeepsExactlyThePairsInRangeByForm) {
  for (int seed = 0; seed < seeds && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    expect_pairs_in_range(random_scene(GetParam(), seed), seed,
                          seed % 3 == 0 ? Precision::full_double : Precision::mixed);
  }
}

INSTANTIATE_TEST_SUITE_P(, Filter, testing::ValuesIn(all_arrangements()),
                         testing::PrintToStringParamName());

using FilterSwitch = NeedsDevice;

TEST_F(FilterSwitch, OffKeepsThePairsInTheSkin) {
  Scene scene;
  scene.box = periodic_cube(20);
  for (const double x : {5.0, 6.0, 8.75}) scene.add_atom({x, 5, 5});
  const EllipsoidParameters parameters{{{true, {}, {}}}, {{1, 1, scene.cutoff, 0}}};
  const auto kept = [&] {
    return list_by_form(scene, parameters, Precision::mixed, 1)[0].pairs.size();
  };
  EXPECT_EQ(kept(), 1U);
  const Forced forced(without_filter);
  EXPECT_EQ(kept(), 2U);
}

}  // namespace
}  // namespace tessera::test
