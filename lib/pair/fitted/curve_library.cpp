#include "lib/pair/fitted/curve_library.h"

#include <cmath>

namespace tessera {
namespace {

// Down to a sixteenth of the cutoff they are 0.7% of r apart, so that they miss no more of a narrow
// well than a fit would.
constexpr int dense_probes = 384;
constexpr int sparse_probes = 64;

double size_of(const CurvePoint& point) {
  return std::fabs(point.virial) + std::fabs(point.energy);
}

double signature_of(const std::vector<CurvePoint>& points) {
  double sum = 0;
  for (int k = 0; k < dense_probes; k += 8) {
    const double share = std::fabs(points[k].energy) / size_of(points[k]);
    if (std::isfinite(share)) sum += share;
  }
  return sum;
}

// The factor from `known` to `points`, taken where it has the most digits.
double ratio_of(const std::vector<CurvePoint>& points, const std::vector<CurvePoint>& known) {
  double largest = 0;
  double ratio = 1;
  for (int k = 0; k < dense_probes; ++k) {
    for (const auto& [value, old] : {std::pair(points[k].virial, known[k].virial),
                                     std::pair(points[k].energy, known[k].energy)}) {
      if (!std::isfinite(old) || std::fabs(old) <= largest) continue;
      largest = std::fabs(old);
      ratio = value / old;
    }
  }
  return ratio;
}

}  // namespace

std::vector<double> CurveLibrary::probes(double cutoff_sq) {
  static const std::vector<double> ratios = [] {
    std::vector<double> all(dense_probes + sparse_probes);
    for (int k = 0; k < dense_probes; ++k) all[k] = std::exp2(-8 * (k + 0.5) / dense_probes);
    for (int k = 0; k < sparse_probes; ++k) all[dense_probes + k] = std::exp2(-8.1 - 0.5 * k);
    return all;
  }();
  std::vector<double> places = ratios;
  for (double& place : places) place *= cutoff_sq;
  return places;
}

bool CurveLibrary::agree(const std::vector<CurvePoint>& points,
                         const std::vector<CurvePoint>& known, double scale,
                         const std::vector<double>& places, double cutoff_sq) const {
  for (std::size_t k = 0; k < points.size(); ++k) {
    const double size = size_of(points[k]);
    if (!std::isfinite(size) && !std::isfinite(size_of(known[k]))) continue;
    const double excess = size_of({points[k].virial - scale * known[k].virial,
                                   points[k].energy - scale * known[k].energy}) -
                          1e-14 * size;
    if (!(excess <= 0 || excess <= frame_.negligible(places[k], cutoff_sq))) return false;
  }
  return true;
}

std::optional<ScaledCurve> CurveLibrary::curve_for(const CurveFunction& function,
                                                   double cutoff_sq) {
  // A large factor would magnify errors that were negligible in the fit.
  constexpr double largest_scale = 1e3;
  constexpr double signature_noise = 1e-10;
  const std::vector<double> places = probes(cutoff_sq);
  std::vector<CurvePoint> points = function(places);
  const double signature = signature_of(points);

  const auto last = entries_.upper_bound({cutoff_sq, signature + signature_noise});
  for (auto at = entries_.lower_bound({cutoff_sq, signature - signature_noise}); at != last; ++at) {
    const Entry& entry = at->second;
    const double scale = ratio_of(points, entry.at_probes);
    if (scale != 0 && std::fabs(scale) <= largest_scale &&
        agree(points, entry.at_probes, scale, places, cutoff_sq) &&
        agree(function(entry.edges), entry.at_edges, scale, entry.edges, cutoff_sq)) {
      return ScaledCurve{entry.curve, scale};
    }
  }

  std::optional<Curve> curve = fit_curve(function, cutoff_sq, frame_);
  if (!curve) return std::nullopt;
  const std::vector<double> edges = curve->edges(cutoff_sq);
  const auto shared = std::make_shared<const Curve>(std::move(*curve));
  entries_.emplace(std::pair(cutoff_sq, signature),
                   Entry{shared, std::move(points), function(edges), edges});
  return ScaledCurve{shared, 1};
}

void CurveLibrary::drop_unused() {
  for (auto at = entries_.begin(); at != entries_.end();)
    at = at->second.curve.use_count() == 1 ? entries_.erase(at) : std::next(at);
}

}  // namespace tessera
