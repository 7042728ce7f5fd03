// Each bonded evaluator's forces against finite differences of its energy.
#include "bonded/potentials/angles.h"
#include "bonded/potentials/bonds.h"
#include "bonded/potentials/torsions.h"
#include "runtime/narrow.h"
#include "unittest/lib/dice.h"
#include "unittest/lib/map_on_device.h"
#include "unittest/lib/needs_device.h"
#include "unittest/lib/units.h"

namespace tessera::test {
namespace {

struct Chain {
  Vec3d at[max_members];
};

struct ChainForces {
  Vec3d force[max_members];
  double energy;
};

template <class Real, template <class> class Evaluator>
struct Evaluate {
  static constexpr int size = Evaluator<Real>::members;
  Evaluator<Real> evaluator;
  Units units;

  TESSERA_DEVICE ChainForces operator()(const Chain& chain) const {
    const Members members{{0, 1, 0, 0}};
    const double charges[] = {0.5 * units.charge, -0.8 * units.charge};
    const int types[] = {0, 0};
    const EndPair<double> end_pair{units.energy, square(0.9 * units.length)};
    Vec3<Real> at[size];
    for (int k = 0; k < size; ++k) at[k] = (chain.at[k] - chain.at[0]).template as<Real>();
    const auto result = evaluator(at, Group{members, charges, types, &end_pair, 1});
    ChainForces forces{{}, static_cast<double>(result.energy) + result.coulomb_energy};
    for (int k = 0; k < size; ++k) forces.force[k] = result.force[k].template as<double>();
    return forces;
  }
};

// Clear of straight angles and flat torsions, where the CPU's floors take over from the gradient.
Chain random_chain(const Units& units, Dice& dice) {
  while (true) {
    const Vec3d links[] = {dice.direction(), dice.direction(), dice.direction()};
    const Vec3d first_normal = cross(links[0], links[1]);
    const Vec3d last_normal = cross(links[1], links[2]);
    if (min(norm_sq(first_normal), norm_sq(last_normal)) < 0.1) continue;
    if (std::fabs(dot(first_normal, links[2])) < 0.05) continue;
    Chain chain{};
    for (int k = 1; k < max_members; ++k) {
      chain.at[k] = chain.at[k - 1] + links[k - 1] * (dice.between(0.85, 1.35) * units.length);
    }
    return chain;
  }
}

template <template <class> class Evaluator>
void expect_forces_are_gradients(const Units& units, const Evaluator<double>& evaluator) {
  constexpr int chains = 50;
  const double step = 1e-6 * units.length;
  Dice dice(1);
  // Each chain, and then its copies with one coordinate moved back and forth.
  constexpr int variants = 1 + 2 * 3 * max_members;
  std::vector<Chain> inputs;
  for (int k = 0; k < chains; ++k) {
    const Chain chain = random_chain(units, dice);
    inputs.push_back(chain);
    for (int coordinate = 0; coordinate < 3 * max_members; ++coordinate) {
      for (const double move : {-step, step}) {
        Vec3d& at = inputs.emplace_back(chain).at[coordinate / 3];
        at.set(coordinate % 3, at[coordinate % 3] + move);
      }
    }
  }
  Runtime runtime;
  const auto exact =
      map_on_device<ChainForces>(runtime, inputs, Evaluate<double, Evaluator>{evaluator, units});
  using Real = std::conditional_t<Evaluator<double>::needs_double, double, float>;
  const auto mixed = map_on_device<ChainForces>(
      runtime, inputs, Evaluate<Real, Evaluator>{narrow<Evaluator<Real>>(evaluator), units});

  for (int first = 0; first < chains * variants; first += variants) {
    SCOPED_TRACE(testing::Message() << units.name << ", chain " << first / variants);
    const double size = std::sqrt(norm_sq(exact[first].force[0]));
    ASSERT_GT(size, 0);
    const double scale = size + 10 * units.force();
    ASSERT_NEAR(mixed[first].energy, exact[first].energy, 1e-5 * scale * units.length);
    for (int coordinate = 0; coordinate < 3 * max_members; ++coordinate) {
      const ChainForces* moved = &exact[first + 1 + 2 * coordinate];
      const double expected = (moved[0].energy - moved[1].energy) / (2 * step);
      ASSERT_NEAR(exact[first].force[coordinate / 3][coordinate % 3], expected, 1e-7 * scale);
      ASSERT_NEAR(mixed[first].force[coordinate / 3][coordinate % 3], expected, 3e-5 * scale);
    }
  }
}

using BondedEvaluators = NeedsDevice;

TEST_F(BondedEvaluators, HarmonicBond) {
  for (const Units& units : unit_systems) {
    expect_forces_are_gradients<HarmonicBond>(units,
                                              {30 * units.force() / units.length, units.length});
  }
}

TEST_F(BondedEvaluators, FeneBond) {
  for (const Units& units : unit_systems) {
    expect_forces_are_gradients<FeneBond>(
        units, {30 * units.force() / units.length, square(1.5 * units.length), units.energy,
                square(units.length)});
  }
}

// With a distance-dependent dielectric the CPU's force is not a gradient.
TEST_F(BondedEvaluators, CharmmEndPair) {
  for (const Units& units : unit_systems) {
    expect_forces_are_gradients<CharmmEndPair>(units, {0.5, units.coulomb_constant(), 0, 0, 0});
    expect_forces_are_gradients<CharmmEndPair>(
        units, {0.5, units.coulomb_constant(), 0, 0.05 / square(units.length), 0.2 / units.length});
  }
}

TEST_F(BondedEvaluators, HarmonicAngle) {
  for (const Units& units : unit_systems) {
    expect_forces_are_gradients<HarmonicAngle>(units, {5 * units.energy, 1.9});
  }
}

TEST_F(BondedEvaluators, CharmmAngle) {
  for (const Units& units : unit_systems) {
    expect_forces_are_gradients<CharmmAngle>(
        units, {{5 * units.energy, 1.9}, 3 * units.force() / units.length, 1.7 * units.length});
  }
}

TEST_F(BondedEvaluators, PeriodicTorsion) {
  for (const Units& units : unit_systems) {
    for (const double multiplicity : {1, 2, 3, 6}) {
      expect_forces_are_gradients<PeriodicTorsion>(units, {units.energy, multiplicity, 0.6, 0.8});
    }
  }
}

TEST_F(BondedEvaluators, CosineSeries) {
  for (const Units& units : unit_systems) {
    CosineSeries<double> series{{1, -0.9, 0.7, 0.5, -0.3, 0.2, 0.1}};
    for (double& amplitude : series.amplitude) amplitude *= units.energy;
    expect_forces_are_gradients<CosineSeries>(units, series);
  }
}

TEST_F(BondedEvaluators, HarmonicImproper) {
  for (const Units& units : unit_systems) {
    expect_forces_are_gradients<HarmonicImproper>(units, {2 * units.energy, 0.6});
  }
}

}  // namespace
}  // namespace tessera::test
