// Each pair evaluator's force against its energy, and float against double.
#include "lib/pair/potentials/charmm_coulomb.h"
#include "lib/pair/potentials/charmm_lennard_jones.h"
#include "lib/pair/potentials/cut_coulomb.h"
#include "lib/pair/potentials/ewald_coulomb.h"
#include "lib/pair/potentials/lennard_jones.h"
#include "lib/runtime/narrow.h"
#include "unittest/lib/map_on_device.h"
#include "unittest/lib/needs_device.h"
#include "unittest/lib/units.h"

namespace tessera::test {
namespace {

// In typical lengths. No distance tested is near enough to either for a difference to span it.
constexpr double inner_cutoff = 8;
constexpr double cutoff = 10;

template <class Real, template <class> class Evaluator, bool coulomb>
struct Evaluate {
  Evaluator<Real> evaluator;
  typename Evaluator<Real>::Coefficients coefficients;
  Real charge_product, weight;

  TESSERA_DEVICE Interaction<double> operator()(double distance) const {
    const auto r = Distance<Real>::from_squared(static_cast<Real>(distance * distance));
    Interaction<Real> result;
    if constexpr (coulomb) {
      result = evaluator(r, coefficients, charge_product, weight);
    } else {
      result = evaluator(r, coefficients);
    }
    return {result.force_over_r, result.energy};
  }
};

template <template <class> class Evaluator, bool coulomb>
struct Style {
  Units units;
  Evaluator<double> evaluator;
  typename Evaluator<double>::Coefficients coefficients;
  double weight = 1;

  std::vector<double> distances(double stretch = 1) const {
    std::vector<double> all(56);
    for (std::size_t k = 0; k < all.size(); ++k) all[k] = (0.9 + 0.2 * k) * units.length * stretch;
    return all;
  }

  template <class Real>
  std::vector<Interaction<double>> at(Runtime& runtime, const std::vector<double>& points) const {
    const Evaluate<Real, Evaluator, coulomb> function{
        narrow<Evaluator<Real>>(evaluator),
        narrow<typename Evaluator<Real>::Coefficients>(coefficients),
        static_cast<Real>(units.energy * units.length), static_cast<Real>(weight)};
    return map_on_device<Interaction<double>>(runtime, points, function);
  }

  // The size of the unscreened, unswitched energy, which rounding errors follow.
  double scale(double distance) const {
    return units.energy *
           (coulomb ? units.length / distance : 50 * std::pow(units.length / distance, 6));
  }

  void expect_force_is_gradient(double tolerance = 1e-8) const {
    constexpr double step = 1e-6;
    Runtime runtime;
    const std::vector<double> r = distances();
    const auto here = at<double>(runtime, r);
    const auto nearer = at<double>(runtime, distances(1 - step));
    const auto further = at<double>(runtime, distances(1 + step));
    EXPECT_NE(here[0].force_over_r, 0);
    for (std::size_t k = 0; k < r.size(); ++k) {
      ASSERT_NEAR(here[k].force_over_r * square(r[k]),
                  (nearer[k].energy - further[k].energy) / (2 * step), tolerance * scale(r[k]))
          << units.name << " at " << r[k];
    }
  }

  void expect_float_follows_double() const {
    Runtime runtime;
    const std::vector<double> r = distances();
    const auto exact = at<double>(runtime, r);
    const auto rounded = at<float>(runtime, r);
    for (std::size_t k = 0; k < r.size(); ++k) {
      const double tolerance = r[k] < cutoff * units.length ? 1e-5 * scale(r[k]) : 0;
      SCOPED_TRACE(testing::Message() << units.name << " at " << r[k]);
      ASSERT_NEAR(rounded[k].energy, exact[k].energy, tolerance);
      ASSERT_NEAR(rounded[k].force_over_r, exact[k].force_over_r, tolerance / square(r[k]));
      ASSERT_EQ(exact[k].energy == 0 && exact[k].force_over_r == 0, tolerance == 0);
    }
  }

  void expect_consistent(double tolerance = 1e-8) const {
    expect_force_is_gradient(tolerance);
    expect_float_follows_double();
  }
};

CharmmSwitch<double> fade(const Units& units) {
  return CharmmSwitch<double>::between(inner_cutoff * units.length, cutoff * units.length);
}

EwaldCoulomb<double> ewald(const Units& units, double g) {
  return {g / units.length, square(cutoff * units.length), nullptr, 0, 0, 0};
}

// The CPU's approximation of erfc, which double follows, limits these.
constexpr double ewald_gradient_tolerance = 2e-5;

using PairEvaluators = NeedsDevice;

TEST_F(PairEvaluators, LennardJones) {
  for (const Units& units : unit_systems) {
    Style<LennardJones, false>{units,
                               {},
                               {4 * units.energy, square(units.length),
                                square(cutoff * units.length), -4e-6 * units.energy}}
        .expect_consistent();
  }
}

TEST_F(PairEvaluators, CharmmLennardJones) {
  for (const Units& units : unit_systems) {
    Style<CharmmLennardJones, false>{units, {fade(units)}, {4 * units.energy, square(units.length)}}
        .expect_consistent();
  }
}

TEST_F(PairEvaluators, CutCoulomb) {
  for (const Units& units : unit_systems) {
    Style<CutCoulomb, true>{units, {}, {square(cutoff * units.length), 0.7}, 0.5}
        .expect_consistent();
  }
}

// Its force is not its energy's gradient, as on the CPU.
TEST_F(PairEvaluators, CharmmCoulomb) {
  for (const Units& units : unit_systems) {
    Style<CharmmCoulomb, true>{units, {fade(units)}, {}, 0.5}.expect_float_follows_double();
  }
}

// With the larger g the far distances are past the float fits.
TEST_F(PairEvaluators, EwaldCoulomb) {
  for (const Units& units : unit_systems) {
    for (const double g : {0.3, 0.45}) {
      for (const double weight : {1.0, 0.5, 0.0}) {
        SCOPED_TRACE(testing::Message() << "g " << g << ", weight " << weight);
        Style<EwaldCoulomb, true>{units, ewald(units, g), {}, weight}.expect_consistent(
            ewald_gradient_tolerance);
      }
    }
  }
}

TEST_F(PairEvaluators, ScaledEwaldCoulomb) {
  for (const Units& units : unit_systems) {
    Style<ScaledEwaldCoulomb, true>{units, ScaledEwaldCoulomb<double>(ewald(units, 0.3)), {0.7}}
        .expect_consistent(ewald_gradient_tolerance);
  }
}

struct EvaluateFits {
  TESSERA_DEVICE Interaction<float> operator()(float z_sq) const {
    return {EwaldCoulomb<float>::smooth_force(z_sq), EwaldCoulomb<float>::smooth_energy(z_sq)};
  }
};

TEST_F(PairEvaluators, TheEwaldFitsFollowErf) {
  constexpr int points = 4000;
  std::vector<float> z_sq(points);
  for (int k = 0; k < points; ++k) {
    z_sq[k] = static_cast<float>(EwaldCoulomb<float>::max_z_sq * square((k + 1.0) / points));
  }
  Runtime runtime;
  const auto fits = map_on_device<Interaction<float>>(runtime, z_sq, EvaluateFits{});
  for (int k = 0; k < points; ++k) {
    const double t = z_sq[k];
    const double energy = std::erf(std::sqrt(t)) / std::sqrt(t);
    const double force = (energy - 2 / std::sqrt(pi) * std::exp(-t)) / t;
    ASSERT_NEAR(fits[k].energy, energy, 6e-7 * energy) << "z^2 = " << t;
    ASSERT_NEAR(fits[k].force_over_r, force, 6e-7 * force + 3e-8) << "z^2 = " << t;
  }
}

}  // namespace
}  // namespace tessera::test
