#pragma once

#include <map>
#include <memory>
#include <utility>

#include "lib/pair/fitted/curve.h"

namespace tessera {

struct ScaledCurve {
  std::shared_ptr<const Curve> curve;
  double scale = 0;

  bool is_zero() const { return !curve || curve->cutoff_sq == 0; }
};

// Fits a curve only if none of its earlier ones is the same but for a factor. So one curve serves
// the Coulomb term of all types, or a potential under any special weight, or under any depth that
// fix adapt gives it.
class CurveLibrary {
 public:
  explicit CurveLibrary(const CurveFrame& frame) : frame_(frame) {}

  // Two functions count as the same if they are at these values of r^2, and at a curve's edges.
  static std::vector<double> probes(double cutoff_sq);

  const CurveFrame& frame() const { return frame_; }
  // Nothing if the function cannot be fitted.
  std::optional<ScaledCurve> curve_for(const CurveFunction& function, double cutoff_sq);
  // Forgets the curves that no ScaledCurve holds.
  void drop_unused();

 private:
  struct Entry {
    std::shared_ptr<const Curve> curve;
    std::vector<CurvePoint> at_probes, at_edges;
    std::vector<double> edges;
  };

  bool agree(const std::vector<CurvePoint>& points, const std::vector<CurvePoint>& known,
             double scale, const std::vector<double>& places, double cutoff_sq) const;

  CurveFrame frame_;
  // By the cutoff, and a number that a factor on the function does not change.
  std::multimap<std::pair<double, double>, Entry> entries_;
};

}  // namespace tessera
