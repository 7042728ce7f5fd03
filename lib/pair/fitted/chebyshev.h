#pragma once

#include <array>

namespace tessera {

// The polynomial through a function's values at the extrema of a Chebyshev polynomial, on [0, 1].
// Its last terms tell how well the first ones alone fit.
class ChebyshevSeries {
 public:
  static constexpr int size = 16;
  using Values = std::array<double, size>;

  // They rise from 0 to 1.
  static const Values& nodes();

  ChebyshevSeries() = default;
  explicit ChebyshevSeries(const Values& at_nodes);

  // The largest coefficient after the first `terms`. Infinite unless all values were finite.
  double remainder(int terms) const;
  // The first `terms`, in rising powers of a variable that is `first` at 0 and `last` at 1.
  Values in_powers(int terms, double first, double last) const;

 private:
  Values coefficients_{};
};

}  // namespace tessera
