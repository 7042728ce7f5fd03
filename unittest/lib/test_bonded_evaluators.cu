// Each bonded evaluator's forces against finite differences of its energy.
#include "lib/bonded/potentials/angles.h"
#include "lib/bonded/potentials/bonds.h"
#include "lib/bonded/potentials/class2.h"
#include "lib/bonded/potentials/impropers.h"
#include "lib/bonded/potentials/inversion.h"
#include "lib/bonded/potentials/tables.h"
#include "lib/bonded/potentials/torsion_map.h"
#include "lib/bonded/potentials/torsions.h"
#include "lib/runtime/narrow.h"
#include "unittest/lib/dice.h"
#include "unittest/lib/map_on_device.h"
#include "unittest/lib/needs_device.h"
#include "unittest/lib/units.h"

namespace tessera::test {
namespace {

constexpr int chain_length = 5;

struct Chain {
  Vec3d at[chain_length];
};

struct ChainForces {
  Vec3d force[chain_length];
  double energy;
};

template <class Real, template <class> class Evaluator>
struct Evaluate {
  static constexpr int size = Evaluator<Real>::members;
  using Row = RowOf<Evaluator<Real>>;
  Evaluator<Real> evaluator;
  const Row* rows;
  Units units;

  TESSERA_DEVICE ChainForces operator()(const Chain& chain) const {
    const int atoms[] = {0, 1, 1};
    const int ids[] = {1, 2};
    const double side = 5 * units.length;
    const Box box = Box::make({}, {side, side, side, 0.3 * side, 0, 0}, {1, 1, 0}, 3);
    const double charges[] = {0.5 * units.charge, -0.8 * units.charge};
    const int types[] = {0, 0};
    Vec3<Real> at[size];
    for (int k = 0; k < size; ++k) at[k] = (chain.at[k] - chain.at[0]).template as<Real>();
    const auto result = evaluator(at, GroupWithRows<Row>{{atoms, charges, types, ids, &box}, rows});
    ChainForces forces{{}, static_cast<double>(result.energy) + result.coulomb_energy};
    for (int k = 0; k < size; ++k) forces.force[k] = result.force[k].template as<double>();
    return forces;
  }
};

// Clear of straight angles and flat torsions, where the CPU's floors take over from the gradient.
Chain random_chain(const Units& units, Dice& dice) {
  while (true) {
    const Vec3d links[] = {dice.direction(), dice.direction(), dice.direction(), dice.direction()};
    const Vec3d first_normal = cross(links[0], links[1]);
    const Vec3d last_normal = cross(links[1], links[2]);
    if (min(norm_sq(first_normal), norm_sq(last_normal)) < 0.1) continue;
    if (norm_sq(cross(links[2], links[3])) < 0.1) continue;
    if (std::fabs(dot(first_normal, links[2])) < 0.05) continue;
    Chain chain{};
    for (int k = 1; k < chain_length; ++k) {
      chain.at[k] = chain.at[k - 1] + links[k - 1] * (dice.between(0.85, 1.35) * units.length);
    }
    return chain;
  }
}

template <template <class> class Evaluator>
using Rows = std::vector<RowOf<Evaluator<double>>>;

template <class Real, template <class> class Evaluator>
std::vector<ChainForces> evaluate(const std::vector<Chain>& chains, const Units& units,
                                  const Evaluator<double>& evaluator, const Rows<Evaluator>& rows) {
  using Row = RowOf<Evaluator<Real>>;
  Runtime runtime;
  Buffer<Row> table(runtime.device, "rows");
  if (!rows.empty()) table.upload(runtime.stream, narrow_each<Row>(rows));
  return map_on_device<ChainForces>(
      runtime, chains,
      Evaluate<Real, Evaluator>{narrow<Evaluator<Real>>(evaluator), table.data(), units});
}

template <template <class> class Evaluator>
void expect_forces_are_gradients(const Units& units, const Evaluator<double>& evaluator,
                                 const Rows<Evaluator>& rows = {}) {
  constexpr int chains = 50;
  const double step = 1e-6 * units.length;
  Dice dice(1);
  // Each chain, and then its copies with one coordinate moved back and forth.
  constexpr int variants = 1 + 2 * 3 * chain_length;
  std::vector<Chain> inputs;
  for (int k = 0; k < chains; ++k) {
    const Chain chain = random_chain(units, dice);
    inputs.push_back(chain);
    for (int coordinate = 0; coordinate < 3 * chain_length; ++coordinate) {
      for (const double move : {-step, step}) {
        Vec3d& at = inputs.emplace_back(chain).at[coordinate / 3];
        at.set(coordinate % 3, at[coordinate % 3] + move);
      }
    }
  }
  const auto exact = evaluate<double, Evaluator>(inputs, units, evaluator, rows);
  using Real = std::conditional_t<Evaluator<double>::needs_double, double, float>;
  const auto mixed = evaluate<Real, Evaluator>(inputs, units, evaluator, rows);

  for (int first = 0; first < chains * variants; first += variants) {
    SCOPED_TRACE(testing::Message() << units.name << ", chain " << first / variants);
    const double size = std::sqrt(norm_sq(exact[first].force[0]));
    ASSERT_GT(size, 0);
    const double scale = size + 10 * units.force();
    ASSERT_NEAR(mixed[first].energy, exact[first].energy, 1e-5 * scale * units.length);
    for (int coordinate = 0; coordinate < 3 * chain_length; ++coordinate) {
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
        units, {{30 * units.force() / units.length, square(1.5 * units.length)},
                units.energy,
                square(units.length)});
  }
}

TEST_F(BondedEvaluators, ShiftedFeneBond) {
  for (const Units& units : unit_systems) {
    expect_forces_are_gradients<ShiftedFeneBond>(
        units, {{{30 * units.force() / units.length, square(1.2 * units.length)},
                 units.energy,
                 square(0.7 * units.length)},
                0.3 * units.length});
  }
}

TEST_F(BondedEvaluators, QuarticBond) {
  for (const Units& units : unit_systems) {
    const double stiffness = units.force() / units.length;
    expect_forces_are_gradients<QuarticBond>(
        units, {{units.length, 30 * stiffness, -50 * stiffness / units.length,
                 70 * stiffness / square(units.length)}});
  }
}

TEST_F(BondedEvaluators, MorseBond) {
  for (const Units& units : unit_systems) {
    expect_forces_are_gradients<MorseBond>(units,
                                           {8 * units.energy, 2 / units.length, units.length});
  }
}

TEST_F(BondedEvaluators, NonlinearBond) {
  for (const Units& units : unit_systems) {
    expect_forces_are_gradients<NonlinearBond>(
        units, {3 * units.energy, units.length, square(0.5 * units.length)});
  }
}

// With a distance-dependent dielectric the CPU's force is not a gradient.
TEST_F(BondedEvaluators, CharmmEndPair) {
  for (const Units& units : unit_systems) {
    const Rows<CharmmEndPair> pair{{units.energy, square(0.9 * units.length)}};
    expect_forces_are_gradients<CharmmEndPair>(units, {1, 0.5, units.coulomb_constant(), 0, 0, 0},
                                               pair);
    expect_forces_are_gradients<CharmmEndPair>(
        units,
        {1, 0.5, units.coulomb_constant(), 0, 0.05 / square(units.length), 0.2 / units.length},
        pair);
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

TEST_F(BondedEvaluators, CosineAngle) {
  for (const Units& units : unit_systems) {
    expect_forces_are_gradients<CosineAngle>(
        units, {{-0.3, units.energy, 2 * units.energy, 5 * units.energy}});
  }
}

TEST_F(BondedEvaluators, PeriodicAngle) {
  for (const Units& units : unit_systems) {
    for (const double multiplicity : {1, 2, 3, 6}) {
      expect_forces_are_gradients<PeriodicAngle>(units,
                                                 {units.energy, -units.energy, multiplicity});
    }
  }
}

Class2Angle<double> class2_angle(const Units& units) {
  return {{1.9, 5 * units.energy, -units.energy, 2 * units.energy},
          {3 * units.force() / units.length, units.length, 1.2 * units.length},
          {2 * units.force(), 0.9 * units.length, 1.9},
          {-4 * units.force(), 1.1 * units.length, 1.9}};
}

TEST_F(BondedEvaluators, Class2Angle) {
  for (const Units& units : unit_systems) {
    expect_forces_are_gradients<Class2Angle>(units, class2_angle(units));
  }
}

TEST_F(BondedEvaluators, FourierTorsion) {
  for (const Units& units : unit_systems) {
    const double e = units.energy;
    expect_forces_are_gradients<FourierTorsion>(
        units, {e, 4}, {{0.7 * e, -0.2 * e}, {0, 0}, {-0.4 * e, 0.5 * e}, {0.1 * e, 0.3 * e}});
  }
}

TEST_F(BondedEvaluators, PolynomialTorsion) {
  for (const Units& units : unit_systems) {
    const double e = units.energy;
    expect_forces_are_gradients<PolynomialTorsion>(
        units, {6}, {{e}, {-2 * e}, {0.5 * e}, {3 * e}, {-e}, {0.4 * e}});
  }
}

Class2Torsion<double> class2_torsion(const Units& units) {
  const double e = units.energy;
  const double f = units.force();
  return {e,
          {0.5 * e, -0.3 * e, 0.2 * e},
          {-0.1 * e, 0.4 * e, 0.6 * e},
          {{{f, -2 * f, 0.5 * f}, units.length},
           {{-f, 0.3 * f, 2 * f}, 1.1 * units.length},
           {{0.2 * f, f, -0.7 * f}, 1.2 * units.length},
           {{0.6 * e, -0.2 * e, 0.1 * e}, 1.9},
           {{-0.5 * e, 0.3 * e, 0.4 * e}, 2.0}},
          {-2 * e, 1.8, 2.1},
          {3 * f / units.length, 0.9 * units.length, 1.3 * units.length},
          {}};
}

TEST_F(BondedEvaluators, Class2Torsion) {
  for (const Units& units : unit_systems) {
    expect_forces_are_gradients<Class2Torsion>(units, class2_torsion(units));
  }
}

// Round-off gives such a chain an angle, whose gradient has no bound.
TEST_F(BondedEvaluators, Class2TorsionOfStraightChainStaysSmall) {
  const Units& units = unit_systems[0];
  Dice dice(3);
  std::vector<Chain> chains(50);
  for (Chain& chain : chains) {
    const Vec3d along = dice.direction() * units.length;
    for (int k = 1; k < chain_length; ++k) chain.at[k] = along * (k + dice.between(-0.1, 0.1));
  }
  for (const auto& results : {evaluate<double>(chains, units, class2_torsion(units), {}),
                              evaluate<float>(chains, units, class2_torsion(units), {})}) {
    for (const ChainForces& result : results) {
      for (const Vec3d force : result.force) EXPECT_LT(norm_sq(force), square(10 * units.force()));
    }
  }
}

TEST_F(BondedEvaluators, Class2Improper) {
  for (const Units& units : unit_systems) {
    const double e = units.energy;
    expect_forces_are_gradients<Class2Improper>(units,
                                                {4 * e, 0.2, {e, -2 * e, 3 * e}, {1.8, 1.9, 2.0}});
  }
}

// In metres every link is under the CPU's floor.
TEST_F(BondedEvaluators, Inversion) {
  for (const double all_links : {0, 1}) {
    expect_forces_are_gradients<Inversion>(unit_systems[0], {{0.8, 1, -2, 3}, all_links});
  }
}

// Random patches do not join, but no chain is within a step of an edge.
TEST_F(BondedEvaluators, TorsionMap) {
  Rows<TorsionMap> patches(square(TorsionMap<double>::cells));
  Dice dice(2);
  for (auto& patch : patches) {
    for (int k = 0; k < 16; ++k) patch.of[k / 4][k % 4] = dice.between(-0.3, 0.3);
  }
  expect_forces_are_gradients<TorsionMap>(unit_systems[0], {1e-4}, patches);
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

TEST_F(BondedEvaluators, OtherBonds) {
  for (const Units& units : unit_systems) {
    const double e = units.energy;
    const double l = units.length;
    expect_forces_are_gradients<MieFeneBond>(
        units, {{30 * e / square(l), square(1.5 * l)}, e, square(1.1 * l), 9, 5.5});
    expect_forces_are_gradients<CutBond>(units, {{l, -e, 0, 30 * e / square(l)}, 2 * l});
    expect_forces_are_gradients<QuarticExpBond>(units,
                                                {{l, 30 * e / square(l), 0, 0}, 20 * e, 2 / l});
    expect_forces_are_gradients<RestrainedBond>(units, {30 * e / square(l), 2, {}},
                                                {{0, 0, 0}, {l, 4.5 * l, 0.8 * l}});
  }
}

// Far from both peaks, a plain sum would underflow.
TEST_F(BondedEvaluators, Gaussians) {
  for (const Units& units : unit_systems) {
    const double e = units.energy;
    const double l = units.length;
    using Peak = GaussianMixture<double>::Peak;
    expect_forces_are_gradients<GaussianBond>(
        units, {{e, 2}}, {Peak::of(l, 0.2 * l, 0.7), Peak::of(1.2 * l, 0.1 * l, 0.3)});
    expect_forces_are_gradients<GaussianAngle>(units, {{e, 2}},
                                               {Peak::of(1.5, 0.7, 0.7), Peak::of(2.2, 0.5, 0.3)});
    expect_forces_are_gradients<GaussianBond>(
        units, {{0.01 * e, 2}}, {Peak::of(4 * l, 0.1 * l, 1), Peak::of(5 * l, 0.1 * l, 1)});
  }
}

TEST_F(BondedEvaluators, OtherAngles) {
  for (const Units& units : unit_systems) {
    const double e = units.energy;
    const double l = units.length;
    expect_forces_are_gradients<Class2P6Angle>(units, {class2_angle(units), -e, 0.5 * e});
    expect_forces_are_gradients<PolynomialAngle>(
        units, PolynomialAngle<double>::of(1.9, {5 * e, -e, 2 * e, -e, 0.5 * e}));
    expect_forces_are_gradients<CosineDeltaAngle>(units, {5 * e, -0.6, 0.8});
    expect_forces_are_gradients<RestrictedAngle>(units, {{e, -0.3}});
    expect_forces_are_gradients<WaveAngle>(units, {e, -e, 2.5});
    expect_forces_are_gradients<MeltableAngle>(units, {e, 6 * e, e, 4 * e, 0});
    expect_forces_are_gradients<SpicaAngle>(units, {{5 * e, 1.9}, 1},
                                            {{1.6 * l, 2e-4 * e, 3e-4 * e, 9, 6, -1e-4 * e}});
    expect_forces_are_gradients<SpicaAngle>(units, {{5 * e, 1.9}, 1},
                                            {{1.2 * l, 1e-3 * e, 3e-3 * e, 12, 4, -2e-3 * e}});
  }
}

TEST_F(BondedEvaluators, ShiftedCosines) {
  for (const Units& units : unit_systems) {
    const double e = units.energy;
    for (const double a : {-4.0, 0.0009, 0.001, 3.0}) {
      const auto well = ShiftedCosineWell<double>::of(5 * e, -0.6, 0.8, a);
      expect_forces_are_gradients<ShiftedCosineAngle>(units, {well});
      expect_forces_are_gradients<ShiftedCosineTorsion>(units, {well});
    }
  }
}

TEST_F(BondedEvaluators, Class2xe) {
  for (const Units& units : unit_systems) {
    const double e = units.energy;
    const double l = units.length;
    const MorseStrain<double> weak{1 / l};
    const MorseStrain<double> strong{2 / l};
    expect_forces_are_gradients<Class2xeAngle>(units, {{{1.9, 5 * e, -e, 2 * e},
                                                        {3 * e, l, 1.2 * l},
                                                        {2 * e, 0.9 * l, 1.9},
                                                        {-4 * e, 1.1 * l, 1.9}},
                                                       {weak, strong, weak}});
    Class2Torsion<double> torsion = class2_torsion(units);
    torsion.bond_bond.stiffness *= square(l);
    for (int k = 0; k < 9; ++k) torsion.cross_series[k / 3].amplitude[k % 3] *= l;
    expect_forces_are_gradients<Class2xeTorsion>(units, {torsion, {weak, strong, weak, strong}});
  }
}

TEST_F(BondedEvaluators, OtherTorsions) {
  for (const Units& units : unit_systems) {
    const double e = units.energy;
    expect_forces_are_gradients<RestrictedTorsion>(units, {{0.01 * e, 0.3}});
    expect_forces_are_gradients<HelixTorsion>(units, {e, 0.5 * e, 0.7 * e});
    expect_forces_are_gradients<QuadraticTorsion>(units, {e, -2});
    expect_forces_are_gradients<SphericalTorsion>(units, {2},
                                                  {{e, {1.5, 0.3, 1}, {1, 1.7, 0}, {2, 1.2, 0.5}},
                                                   {-2 * e, {0, 0, 0}, {3, 0.4, 1}, {1, 0, 0}}});
  }
}

TEST_F(BondedEvaluators, OtherImpropers) {
  for (const Units& units : unit_systems) {
    const double e = units.energy;
    const double l = units.length;
    expect_forces_are_gradients<HarmonicInversion>(units, {e, 0.3});
    expect_forces_are_gradients<HeightImproper>(
        units, {e, {0.2 * l, e / square(l), 0, e / square(square(l))}});
    expect_forces_are_gradients<RingImproper>(units, {0.1 * e, 0.3});
    expect_forces_are_gradients<SkewImproper>(units, {3 * e, 0.6, 0.8});
  }
}

// Two tables of four cells. The cubics do not join, but no chain is within a step of an edge.
std::vector<BondedTableCell<double>> random_tables(double energy, double cells_per_unit) {
  Dice dice(4);
  std::vector<BondedTableCell<double>> cells(8);
  for (BondedTableCell<double>& cell : cells) {
    for (double& factor : cell.energy) factor = dice.between(-1, 1) * energy;
    for (int power = 1; power < 4; ++power)
      cell.slope[power - 1] = power * cell.energy[power] * cells_per_unit;
  }
  return cells;
}

TEST_F(BondedEvaluators, Tables) {
  for (const Units& units : unit_systems) {
    const double e = units.energy;
    const double l = units.length;
    expect_forces_are_gradients<TableBond>(units, {{1, 4, 8 / l}, 0.8 * l, 0, 2 * l, {}, {}},
                                           random_tables(e, 8 / l));
    expect_forces_are_gradients<TableAngle>(units, {{1, 4, 4 / pi}}, random_tables(e, 4 / pi));
    expect_forces_are_gradients<TableTorsion>(units, {{1, 4, 2 / pi}}, random_tables(e, 2 / pi));
    expect_forces_are_gradients<FadedTableTorsion>(units, {{1, 4, 2 / pi}, 0.8, 1.5, 1.6},
                                                   random_tables(e, 2 / pi));
  }
}

}  // namespace
}  // namespace tessera::test
