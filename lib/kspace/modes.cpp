#include "lib/kspace/modes.h"

#include "lib/kspace/stencil.h"

namespace tessera {
namespace {

// By Poisson's formula, the aliases of W^2 sum to the cosine series of the spline of twice the
// order.
double alias_sum(double phase, int order) {
  double sum = 0;
  with_order(order, [&](auto stencil) {
    const auto doubled = Spline<double, 2 * decltype(stencil)::value>::at(0);
    for (int k = 0; k < 2 * order; ++k) {
      sum += doubled.weight[k] * std::cos(2 * phase * (k - (order - 1)));
    }
  });
  return sum;
}

Mode<double> mode(double phase, int order) {
  const auto transform = [&](int alias) {
    const double angle = phase + pi * alias;
    return angle == 0 ? 1 : std::pow(std::sin(angle) / angle, order);
  };
  Mode<double> result{std::sin(phase), 1 / square(alias_sum(phase, order)), {}};
  for (int distance = 0; distance < 3; ++distance) {
    for (int alias = -2; alias <= 2; ++alias) {
      result.overlap[distance] += transform(alias) * transform(alias + distance);
    }
  }
  return result;
}

}  // namespace

std::vector<Mode<double>> tabulate_modes(Vec3i size, int order) {
  std::vector<Mode<double>> modes;
  for (int axis = 0; axis < 3; ++axis) {
    for (int index = 0; index < size[axis]; ++index) {
      modes.push_back(mode(pi * wave_number(index, size[axis]) / size[axis], order));
    }
  }
  return modes;
}

}  // namespace tessera
