#include "lib/pair/fitted/curve.h"

#include <algorithm>
#include <cmath>

#include "lib/pair/fitted/chebyshev.h"
#include "lib/pair/potentials/fitted.h"

namespace tessera {
namespace {

// In octaves of r^2 below a cutoff.
constexpr int core_octaves = 8;
constexpr int inner_octaves = 40;

constexpr int most_bits = 9;
// The round-off that a formula may have; a switch that is written in powers of r has 1e-8.
constexpr double most_noise = 1e-6;

double power_of_two_below(double value) { return std::ldexp(1.0, std::ilogb(value)); }

double size_of(const ChebyshevSeries::Values& values) {
  double largest = 0;
  for (const double value : values) largest = std::max(largest, std::fabs(value));
  return largest;
}

// The fit between two values of r^2, of which the second is left out.
struct Piece {
  double begin, end;
  // The errors that would count as round-off. A piece that is cut from another keeps them.
  CurvePoint goal = {};
  double size = 0;
  bool has_finite_value = false;
  ChebyshevSeries virial = {}, energy = {};

  double last() const { return std::nextafter(end, 0); }
  double variable_at(double r_squared) const { return (end - r_squared) / r_squared; }
  Piece part(double from, double to) const { return {from, to, goal}; }
};

// Fits the core or the rest of a curve.
class ZoneFit {
 public:
  ZoneFit(const CurveFunction& function, double cutoff_sq, const CurveFrame& frame,
          double round_off)
      : function_(function),
        cutoff_sq_(cutoff_sq),
        frame_(frame),
        terms_(
            with_real(frame.precision, [](auto zero) { return FittedRow<decltype(zero)>::terms; })),
        round_off_(round_off) {}

  struct Zone {
    double begin, end;
    int bits;  // the least
    int max_breaks;
    bool ends_curve;  // if so, the zeros at its end are dropped
  };

  bool fit(const Zone& zone) {
    for (bits = zone.bits; bits <= most_bits; ++bits) {
      if (!fit_cells(zone)) continue;
      while (zone.ends_curve && !pieces.empty() && pieces.back().size == 0) {
        if (!breaks.empty() && breaks.back() == pieces.back().begin) breaks.pop_back();
        pieces.pop_back();
      }
      if (static_cast<int>(breaks.size()) <= zone.max_breaks) return true;
    }
    return false;
  }

  void append_to(Curve& curve) const {
    for (const Piece& piece : pieces) {
      const auto append = [&](const ChebyshevSeries& series, std::vector<double>& rows) {
        const auto powers = series.in_powers(terms_of(piece), piece.variable_at(piece.last()),
                                             piece.variable_at(piece.begin));
        rows.insert(rows.end(), powers.begin(), powers.begin() + terms_);
      };
      append(piece.virial, curve.virials);
      append(piece.energy, curve.energies);
      curve.cutoff_sq = piece.end;
    }
    curve.breaks.insert(curve.breaks.end(), breaks.begin(), breaks.end());
  }

  int bits = 0;
  std::vector<Piece> pieces;
  std::vector<double> breaks;

 private:
  // A piece in which the function is not smooth, and the error that its round-off explains.
  struct Suspect {
    Piece piece;
    double tolerance;
  };
  enum class Verdict { good, has_break, too_wide };

  // In a sliver, the higher terms would be round-off over a tiny width, and overflow a float.
  int terms_of(const Piece& piece) const {
    return piece.variable_at(piece.begin) < 1e-5 ? 4 : terms_;
  }

  // In units of the goal.
  double error_of(const Piece& piece) const {
    const double virial = piece.virial.remainder(terms_of(piece));
    const double energy = piece.energy.remainder(terms_of(piece));
    if (!std::isfinite(virial + energy)) return INFINITY;
    return std::max(virial / piece.goal.virial, energy / piece.goal.energy);
  }

  bool is_in_core(const Piece& piece) const {
    return piece.end <= std::ldexp(cutoff_sq_, -core_octaves);
  }

  // Whether its error may pass for the function's own round-off.
  bool is_tolerable(const Piece& piece) const {
    const double error =
        std::max(piece.virial.remainder(terms_of(piece)), piece.energy.remainder(terms_of(piece)));
    return is_in_core(piece) || error <= most_noise * std::max(piece.size, frame_.energy_unit);
  }

  // One call of the function serves them all.
  void sample(std::vector<Piece>& batch) const {
    std::vector<double> places;
    places.reserve(batch.size() * ChebyshevSeries::size);
    for (const Piece& piece : batch) {
      const double last = piece.last();
      const double span = (last - piece.begin) / piece.begin;
      for (const double node : ChebyshevSeries::nodes())
        places.push_back(last - last * (node * span / (1 + node * span)));
      places.back() = piece.begin;
    }
    const std::vector<CurvePoint> points = function_(places);

    auto point = points.begin();
    for (Piece& piece : batch) {
      ChebyshevSeries::Values virials{};
      ChebyshevSeries::Values energies{};
      for (int node = 0; node < ChebyshevSeries::size; ++node, ++point) {
        virials[node] = point->virial;
        energies[node] = point->energy;
        piece.has_finite_value |= std::isfinite(point->virial + point->energy);
      }
      piece.virial = ChebyshevSeries(virials);
      piece.energy = ChebyshevSeries(energies);
      piece.size =
          piece.has_finite_value ? std::max(size_of(virials), size_of(energies)) : INFINITY;
      if (piece.goal.energy == 0)
        piece.goal = {goal_for(piece, virials), goal_for(piece, energies)};
    }
  }

  double goal_for(const Piece& piece, const ChebyshevSeries::Values& values) const {
    // Near a zero of the function, it is the rounding of r^2 that limits it.
    const double slope = std::fabs(values.back() - values.front()) / piece.variable_at(piece.begin);
    return round_off_ * (size_of(values) + 1e-4 * frame_.energy_unit) + 2e-16 * slope +
           frame_.negligible(piece.end, cutoff_sq_);
  }

  // Splits a piece that has missed its goal. Round-off in the function then shows in all parts, a
  // break in one, and too great a width in none.
  Verdict examine(const Piece& piece, std::vector<Suspect>& suspects) const {
    const double error = error_of(piece);
    if (error <= 1) return Verdict::good;
    if (!std::isfinite(error))
      return is_in_core(piece) || !piece.has_finite_value ? Verdict::good : Verdict::too_wide;

    // Not a power of two, or breaks at round numbers would fall between the parts.
    constexpr int count = 7;
    const auto edge = [&](int k) { return piece.begin + (piece.end - piece.begin) * k / count; };
    std::vector<Piece> parts;
    for (int k = 0; k < count; ++k) {
      const double end = k + 1 < count ? edge(k + 1) : piece.end;
      if (edge(k) < end) parts.push_back(piece.part(edge(k), end));
    }
    sample(parts);
    std::sort(parts.begin(), parts.end(),
              [&](const Piece& a, const Piece& b) { return error_of(a) < error_of(b); });
    const double noise = 8 * error_of(parts[(parts.size() - 1) / 2]);

    if (error <= noise) return is_tolerable(piece) ? Verdict::good : Verdict::too_wide;
    // The error of a smooth function falls with a much higher power of the width.
    if (error_of(parts.back()) > std::max(noise, 1e-4 * error)) {
      // The formula before the break may have more round-off than the one after it.
      std::vector<Piece> sliver{piece.part(piece.begin * (1 + 1e-9), piece.begin * (1 + 2e-9))};
      if (sliver[0].end > piece.end) return Verdict::too_wide;
      sample(sliver);
      suspects.push_back({piece, std::max({1.0, noise, 8 * error_of(sliver[0])})});
      return Verdict::has_break;
    }
    return Verdict::too_wide;
  }

  // The longest start of the piece that fits. At a jump, its end is exact to the last bit.
  Piece up_to_break(const Suspect& suspect) const {
    Piece fits = suspect.piece.part(suspect.piece.begin, suspect.piece.begin);
    double fails = suspect.piece.end;
    for (double end = (fits.end + fails) / 2; fits.end < end && end < fails;
         end = (fits.end + fails) / 2) {
      std::vector<Piece> trial{fits.part(fits.begin, end)};
      sample(trial);
      if (error_of(trial[0]) <= suspect.tolerance) {
        fits = trial[0];
      } else {
        fails = end;
      }
    }
    return fits;
  }

  // False if the cells must be narrower.
  bool fit_cells(const Zone& zone) {
    pieces.clear();
    breaks.clear();
    std::vector<Piece> open;
    for (double begin = zone.begin; begin < zone.end; begin = open.back().end) {
      const double width = std::ldexp(power_of_two_below(begin), -bits);
      open.push_back({begin, std::min(begin + width, zone.end)});
    }
    while (!open.empty()) {
      sample(open);
      std::vector<Suspect> suspects;
      for (auto piece = open.rbegin(); piece != open.rend(); ++piece) {
        const Verdict verdict = examine(*piece, suspects);
        if (verdict == Verdict::too_wide) return false;
        if (verdict == Verdict::good) pieces.push_back(*piece);
      }
      // One more may yet prove to be the end of the curve.
      if (static_cast<int>(breaks.size() + suspects.size()) > zone.max_breaks + 1) return false;
      open.clear();
      for (const Suspect& suspect : suspects) {
        const Piece& first = pieces.emplace_back(up_to_break(suspect));
        if (first.begin == first.end) return false;
        if (error_of(first) > 1 && !is_tolerable(first)) return false;
        breaks.push_back(first.end);
        open.push_back(suspect.piece.part(first.end, suspect.piece.end));
      }
    }
    std::sort(breaks.begin(), breaks.end());
    std::sort(pieces.begin(), pieces.end(),
              [](const Piece& a, const Piece& b) { return a.begin < b.begin; });
    return true;
  }

  const CurveFunction& function_;
  double cutoff_sq_;
  const CurveFrame& frame_;
  int terms_;
  double round_off_;
};

std::optional<Curve> fit_to(double round_off, const CurveFunction& function, double cutoff_sq,
                            const CurveFrame& frame) {
  ZoneFit outer(function, cutoff_sq, frame, round_off);
  ZoneFit core(function, cutoff_sq, frame, round_off);
  // Across a cell of 3 bits, 1 / r^12 changes by a factor of two, so its far end keeps its digits.
  if (!outer.fit({frame.core_sq, cutoff_sq, 3, max_curve_breaks, true}) ||
      !core.fit({frame.inner_sq, std::min(frame.core_sq, cutoff_sq), 1,
                 max_curve_breaks - static_cast<int>(outer.breaks.size()), outer.pieces.empty()})) {
    return std::nullopt;
  }
  Curve curve;
  curve.core_bits = core.bits;
  curve.outer_bits = outer.bits;
  core.append_to(curve);
  outer.append_to(curve);
  return curve;
}

}  // namespace

CurveFrame CurveFrame::spanning(Precision precision, double least_cutoff_sq,
                                double largest_cutoff_sq, double energy_unit) {
  return {precision, std::ldexp(power_of_two_below(least_cutoff_sq), -inner_octaves),
          std::ldexp(power_of_two_below(largest_cutoff_sq), -core_octaves), energy_unit};
}

double CurveFrame::negligible(double r_squared, double cutoff_sq) const {
  const double ratio = cutoff_sq / r_squared;
  return 1e-18 * energy_unit * ratio * std::sqrt(ratio);
}

std::vector<double> Curve::edges(double fitted_cutoff_sq) const {
  std::vector<double> places{std::nextafter(fitted_cutoff_sq, 0)};
  const auto add = [&](double at) { places.insert(places.end(), {std::nextafter(at, 0), at}); };
  std::for_each(breaks.begin(), breaks.end(), add);
  if (cutoff_sq > 0 && cutoff_sq < fitted_cutoff_sq) add(cutoff_sq);
  return places;
}

std::optional<Curve> fit_curve(const CurveFunction& function, double cutoff_sq,
                               const CurveFrame& frame) {
  if (frame.precision == Precision::mixed) return fit_to(3e-8, function, cutoff_sq, frame);
  std::optional<Curve> curve = fit_to(1e-15, function, cutoff_sq, frame);
  // Beside a break, a fit can be off by some twenty times its goal. This one still keeps to 1e-9.
  if (!curve) curve = fit_to(3e-11, function, cutoff_sq, frame);
  return curve;
}

}  // namespace tessera
