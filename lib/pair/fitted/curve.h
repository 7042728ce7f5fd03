// A curve is the force and the energy of a pair as functions of r^2, fitted by polynomials. Its
// cells are evenly spaced in the bits of r^2, at one density in the core and at another outside it.
// A break, where the function is not smooth, splits its cell into two rows.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "lib/runtime/precision.h"

namespace tessera {

struct CurvePoint {
  double virial;  // the force times r
  double energy;
};

// Gives the function at each of these squared distances.
using CurveFunction = std::function<std::vector<CurvePoint>(const std::vector<double>&)>;

// What all curves of a style have in common.
struct CurveFrame {
  Precision precision;
  // Powers of two. Below the inner end, the energy and the force over r keep their values.
  double inner_sq, core_sq;
  // A small thermal energy, which tells the tail of a function from what matters.
  double energy_unit;

  // For curves whose cutoffs lie between these two.
  static CurveFrame spanning(Precision precision, double least_cutoff_sq, double largest_cutoff_sq,
                             double energy_unit);

  // The error that never matters. It grows inwards as pairs get rare, and as formulas lose digits.
  double negligible(double r_squared, double cutoff_sq) const;

  bool operator==(const CurveFrame& other) const {
    return precision == other.precision && inner_sq == other.inner_sq && core_sq == other.core_sq &&
           energy_unit == other.energy_unit;
  }
};

struct Curve {
  double cutoff_sq = 0;  // where the function ends, which may be before the cutoff of the fit
  std::vector<double> breaks;
  int core_bits = 0, outer_bits = 0;  // an octave of r^2 has 2^bits cells
  // The coefficients of one FittedRow after the other.
  std::vector<double> virials, energies;

  // The values of r^2 on either side of each break and of its end.
  std::vector<double> edges(double fitted_cutoff_sq) const;
};

// Finds the breaks, and refines the cells until the error is the round-off of the precision, or of
// the function itself. Gives nothing if there are too many breaks, or no cells are fine enough.
std::optional<Curve> fit_curve(const CurveFunction& function, double cutoff_sq,
                               const CurveFrame& frame);

}  // namespace tessera
