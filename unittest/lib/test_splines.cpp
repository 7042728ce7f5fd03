#include <gtest/gtest.h>

#include "lib/kspace/stencil.h"

namespace tessera::test {
namespace {

template <class Check>
void for_each_order_and_fraction(Check check) {
  for (int order = min_order; order <= max_order; ++order) {
    for (const double fraction : {0.0, 0.1, 0.5, 0.73, 1.0}) {
      SCOPED_TRACE(testing::Message() << "order " << order << " at " << fraction);
      with_order(order, [&](auto constant) { check(constant, fraction); });
    }
  }
}

TEST(Splines, KeepTheChargeAndItsPosition) {
  for_each_order_and_fraction([](auto constant, double fraction) {
    constexpr int order = decltype(constant)::value;
    const auto spline = Spline<double, order>::at(fraction);
    const auto rounded = Spline<float, order>::at(static_cast<float>(fraction));
    double sum = 0;
    double centre = 0;
    for (int k = 0; k < order; ++k) {
      EXPECT_GE(spline.weight[k], 0);
      EXPECT_NEAR(rounded.weight[k], spline.weight[k], 3e-7);
      sum += spline.weight[k];
      centre += k * spline.weight[k];
    }
    EXPECT_NEAR(sum, 1, 1e-15);
    EXPECT_NEAR(centre, fraction + 0.5 * order - 1, 1e-14);
  });
}

TEST(Splines, SlopesMatchFiniteDifferences) {
  for_each_order_and_fraction([](auto constant, double fraction) {
    constexpr int order = decltype(constant)::value;
    constexpr double step = 1e-5;
    using Weights = Spline<double, order>;
    for (int k = 0; k < order; ++k) {
      const double rise =
          Weights::at(fraction + step).weight[k] - Weights::at(fraction - step).weight[k];
      EXPECT_NEAR(Weights::slope_at(fraction).weight[k], rise / (2 * step), 1e-9);
    }
  });
}

TEST(Splines, AreContinuousFromCellToCell) {
  for (int order = min_order; order <= max_order; ++order) {
    with_order(order, [&](auto constant) {
      using Weights = Spline<double, decltype(constant)::value>;
      EXPECT_EQ(Weights::at(1).weight[0], 0);
      for (int k = 1; k < order; ++k) {
        EXPECT_NEAR(Weights::at(1).weight[k], Weights::at(0).weight[k - 1], 1e-15) << order;
      }
    });
  }
}

}  // namespace
}  // namespace tessera::test
