#include "lib/pair/fitted/chebyshev.h"

#include <algorithm>
#include <cmath>

namespace tessera {
namespace {

using Values = ChebyshevSeries::Values;
using Matrix = std::array<Values, ChebyshevSeries::size>;
constexpr int last_node = ChebyshevSeries::size - 1;

long double angle_of(int node) { return (last_node - node) * std::acos(-1.0L) / last_node; }

// What each node's value adds to each coefficient.
Matrix cosine_transform() {
  const auto halved = [](int index) { return index == 0 || index == last_node ? 0.5L : 1; };
  Matrix weights{};
  for (int node = 0; node <= last_node; ++node) {
    for (int k = 0; k <= last_node; ++k) {
      weights[node][k] = static_cast<double>(2 * halved(node) * halved(k) *
                                             std::cos(k * angle_of(node)) / last_node);
    }
  }
  return weights;
}

// The powers in each Chebyshev polynomial on [0, 1].
Matrix shifted_polynomials() {
  Matrix powers{Values{1}, Values{-1, 2}};
  for (int k = 2; k <= last_node; ++k) {
    for (int p = 0; p <= k; ++p)
      powers[k][p] =
          (p > 0 ? 4 * powers[k - 1][p - 1] : 0) - 2 * powers[k - 1][p] - powers[k - 2][p];
  }
  return powers;
}

}  // namespace

const Values& ChebyshevSeries::nodes() {
  static const Values all = [] {
    Values places{};
    for (int node = 0; node <= last_node; ++node)
      places[node] = static_cast<double>((1 + std::cos(angle_of(node))) / 2);
    return places;
  }();
  return all;
}

ChebyshevSeries::ChebyshevSeries(const Values& at_nodes) {
  static const Matrix weights = cosine_transform();
  // Differences from one value have less round-off, and none for a constant.
  const double middle = at_nodes[size / 2];
  for (int node = 0; node < size; ++node) {
    for (int k = 0; k < size; ++k) coefficients_[k] += weights[node][k] * (at_nodes[node] - middle);
  }
  coefficients_[0] += middle;
}

double ChebyshevSeries::remainder(int terms) const {
  double largest = 0;
  for (int k = terms; k < size; ++k) {
    if (!std::isfinite(coefficients_[k])) return INFINITY;
    largest = std::max(largest, std::fabs(coefficients_[k]));
  }
  return largest;
}

Values ChebyshevSeries::in_powers(int terms, double first, double last) const {
  static const Matrix polynomials = shifted_polynomials();
  Values powers{};
  for (int k = terms - 1; k >= 0; --k) {
    for (int p = 0; p <= k; ++p) powers[p] += coefficients_[k] * polynomials[k][p];
  }
  const double stretch = last > first ? 1 / (last - first) : 0;
  double factor = 1;
  for (int p = 1; p < terms; ++p) powers[p] *= factor *= stretch;
  // Taylor's shift.
  for (int done = 0; done < terms; ++done) {
    for (int p = terms - 2; p >= done; --p) powers[p] -= first * powers[p + 1];
  }
  return powers;
}

}  // namespace tessera
