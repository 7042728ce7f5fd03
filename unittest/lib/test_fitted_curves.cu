// Fitted curves, as the kernels read them, against the functions that they were fitted to.
#include "lib/pair/fitted/fitted_kernels.h"
#include "lib/pair/potentials/fitted_lookup.h"
#include "unittest/lib/map_on_device.h"
#include "unittest/lib/needs_device.h"

namespace tessera::test {
namespace {

// Of the distance, in a length in which the cutoff is 10.
using Formula = std::function<CurvePoint(double)>;

constexpr double cutoff = 10;

CurvePoint lennard_jones(double r) {
  const double sixth = std::pow(3 / r, 6);
  return {12 * sixth * sixth - 6 * sixth, sixth * sixth - sixth};
}

CurvePoint buckingham(double r) {
  const double repulsion = 1e4 * std::exp(-r / 0.3);
  return {repulsion * r / 0.3, repulsion};
}

// What an excluded pair leaves of an Ewald sum. Towards zero, its force loses all digits.
CurvePoint ewald_remainder(double r) {
  const double energy = (std::erfc(0.3 * r) - 1) / r;
  return {energy + 0.3 * M_2_SQRTPI * std::exp(-0.09 * r * r), energy};
}

Formula with_well(const Formula& formula, double width) {
  return [=](double r) {
    const double x = (r - 6) / width;
    const double well = std::exp(-x * x);
    return CurvePoint{formula(r).virial + 2 * r * x / width * well, formula(r).energy + well};
  };
}

Formula ending_at(const Formula& formula, double end) {
  return [=](double r) { return r < end ? formula(r) : CurvePoint{}; };
}

// A jump at 2.7, a kink at 4.1, a jump in the third derivative at 7.3, and the end at 9.
CurvePoint spliced(double r) {
  CurvePoint point{1 / r, 1 / r};
  if (r < 2.7) point = {2 / r, 2 / r};
  if (r > 4.1) point = {point.virial + r * (r - 4.1), point.energy + square(r - 4.1)};
  if (r > 7.3) point.energy += std::pow(r - 7.3, 3);
  return r < 9 ? point : CurvePoint{};
}

CurveFunction sampled(const Formula& formula, double length = 1, double energy = 1) {
  return [=](const std::vector<double>& places) {
    std::vector<CurvePoint> points;
    for (const double r_squared : places) {
      const CurvePoint point = formula(std::sqrt(r_squared) / length);
      points.push_back({point.virial * energy, point.energy * energy});
    }
    return points;
  };
}

CurveFrame frame_of(Precision precision, double length = 1, double energy = 1) {
  return CurveFrame::spanning(precision, square(cutoff * length), square(cutoff * length),
                              1e-3 * energy);
}

template <class Real>
struct Read {
  Fitted<Real> evaluator;
  CurvePlace<Real> place;

  TESSERA_DEVICE CurvePoint operator()(double r_squared) const {
    const auto r = Distance<Real>::from_squared(static_cast<Real>(r_squared));
    const Interaction<Real> result = evaluator(r, place);
    return {result.force_over_r * r_squared, result.energy};
  }
};

class FittedCurves : public NeedsDevice {
 protected:
  // The error is relative to the function's size within 5% of the distance, or to `least_size`.
  template <class Real>
  void expect_fit_in(const Formula& formula, double nearest, double least_size, double length,
                     double energy) {
    constexpr bool mixed = std::is_same_v<Real, float>;
    Runtime runtime;
    const CurveFunction function = sampled(formula, length, energy);
    CurveLibrary library(
        frame_of(mixed ? Precision::mixed : Precision::full_double, length, energy));
    const std::optional<ScaledCurve> curve = library.curve_for(function, square(cutoff * length));
    ASSERT_TRUE(curve);
    FittedPart part{};
    part.pairs.push_back({0, 0, {*curve}, {}});
    const FittedTable table(runtime.device, runtime.stream, part, 1, library.frame());

    std::vector<double> places;
    for (double r = nearest; r < 1.1 * cutoff; r *= 1.0007)
      places.push_back(static_cast<Real>(square(r * length)));
    const std::vector<CurvePoint> exact =
        sampled(ending_at(formula, cutoff), length, energy)(places);
    const std::vector<CurvePoint> fitted =
        map_on_device<CurvePoint>(runtime, places,
                                  Read<Real>{Fitted<Real>(table.evaluator()),
                                             narrow<CurvePlace<Real>>(table.coefficients()[0])});
    for (std::size_t k = 0; k < places.size(); ++k) {
      const auto size_at = [&](std::size_t at) {
        const CurvePoint& point = exact[std::min(at, places.size() - 1)];
        return std::fabs(point.virial) + std::fabs(point.energy);
      };
      const double size = std::max({size_at(k), size_at(k + 70), least_size * energy});
      const double allowed = size_at(k) == 0 ? 0 : (mixed ? 2e-6 : 2e-12) * size;
      ASSERT_NEAR(fitted[k].virial, exact[k].virial, allowed) << "r^2 = " << places[k];
      ASSERT_NEAR(fitted[k].energy, exact[k].energy, allowed) << "r^2 = " << places[k];
    }
  }

  void expect_fit(const Formula& formula, double nearest, double least_size = 0) {
    for (const auto& [length, energy] : {std::pair(1.0, 1.0), std::pair(1e-10, 1e-21)}) {
      expect_fit_in<double>(formula, nearest, least_size, length, energy);
      expect_fit_in<float>(formula, nearest, least_size, length, energy);
    }
  }
};

TEST_F(FittedCurves, FollowAPowerLaw) { expect_fit(lennard_jones, 0.05); }
TEST_F(FittedCurves, FollowAnExponentialFromNearZero) { expect_fit(buckingham, 2e-5); }
TEST_F(FittedCurves, FindTheBreaks) { expect_fit(spliced, 2e-5); }
TEST_F(FittedCurves, EndInTheCore) { expect_fit(ending_at(buckingham, 0.21), 2e-5); }
TEST_F(FittedCurves, ResolveANarrowWell) { expect_fit(with_well(lennard_jones, 0.03), 0.05, 1); }
TEST_F(FittedCurves, BearWithCancellation) { expect_fit(ewald_remainder, 1e-2); }

TEST(CurveFit, PutsAJumpAtItsLastBit) {
  const CurveFunction function = [](const std::vector<double>& places) {
    std::vector<CurvePoint> points;
    points.reserve(places.size());
    for (const double r_squared : places) points.push_back({1, r_squared < 9.61 ? 1.0 : 2.0});
    return points;
  };
  EXPECT_EQ(fit_curve(function, 100, frame_of(Precision::mixed)).value().breaks,
            std::vector<double>{9.61});
}

TEST(CurveFit, RefusesWhatItCannotFollow) {
  for (const Formula& formula : std::vector<Formula>{
           [](double r) {
             return CurvePoint{0, std::floor(7 * r)};
           },
           [](double r) {
             return CurvePoint{0, std::sin(1e5 * r)};
           },
           [](double r) {
             return CurvePoint{0, 1 / (r - 3.3)};
           },
           [](double r) {
             return CurvePoint{0, std::sqrt(r - 3.3)};
           },
       }) {
    EXPECT_FALSE(fit_curve(sampled(formula), 100, frame_of(Precision::full_double)))
        << "the one that is " << formula(5).energy << " at 5";
  }
}

TEST(CurveLibrary, SharesOnlyProportionalFunctions) {
  CurveLibrary library(frame_of(Precision::full_double));
  const auto curve_for = [&](const Formula& formula, double factor = 1) {
    return library.curve_for(sampled(formula, 1, factor), 100).value();
  };
  const ScaledCurve first = curve_for(ending_at(lennard_jones, 8));
  const ScaledCurve scaled = curve_for(ending_at(lennard_jones, 8), -0.3);
  EXPECT_EQ(scaled.curve, first.curve);
  EXPECT_DOUBLE_EQ(scaled.scale, -0.3);
  EXPECT_NE(curve_for(ending_at(lennard_jones, 8.000001)).curve, first.curve);
  EXPECT_NE(curve_for(ending_at(with_well(lennard_jones, 0.01), 8)).curve, first.curve);
}

// A power law should cost few rows, or a hundred types would not fit the caches.
TEST(CurveFit, KeepsAPowerLawSmall) {
  const Curve curve = fit_curve(sampled(lennard_jones), 100, frame_of(Precision::mixed)).value();
  EXPECT_LE(curve.virials.size() * sizeof(float), 5000U);
}

}  // namespace
}  // namespace tessera::test
