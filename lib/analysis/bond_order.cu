// Steinhardt, Nelson and Ronchetti (1983). One thread takes one atom, and one degree at a time.
#include <cfloat>

#include "lib/analysis/analyses.h"
#include "lib/analysis/neighbors.h"

namespace tessera {
namespace {

struct Complex {
  double re, im;

  TESSERA_DEVICE Complex operator*(Complex b) const {
    return {re * b.re - im * b.im, re * b.im + im * b.re};
  }
  TESSERA_DEVICE Complex operator*(double s) const { return {re * s, im * s}; }
};

// The sums of the spherical harmonics of one degree over an atom's bonds, for orders from 0 up.
class Harmonics {
 public:
  TESSERA_DEVICE explicit Harmonics(int degree) : degree_(degree) {
    for (int order = 0; order <= degree; ++order) sums_[order] = {};
  }

  // Each order starts from its diagonal term, (-1)^m (2m - 1)!! ((x + iy) / r)^m, and rises in
  // degree by the recurrence of the associated Legendre functions.
  TESSERA_DEVICE void add(Vec3d bond) {
    const double length = std::sqrt(norm_sq(bond));
    ++bonds_;
    overlaps_ |= length <= 10 * DBL_EPSILON;
    const Vec3d unit = bond * (1 / length);
    Complex diagonal{1, 0};
    for (int m = 0; m <= degree_; ++m) {
      double before = 0;
      double legendre = 1;
      for (int l = m + 1; l <= degree_; ++l) {
        const double next = ((2 * l - 1) * unit.z * legendre - (l + m - 1) * before) / (l - m);
        before = legendre;
        legendre = next;
      }
      sums_[m].re += diagonal.re * legendre;
      sums_[m].im += diagonal.im * legendre;
      diagonal = diagonal * Complex{unit.x, unit.y} * -(2.0 * m + 1);
    }
  }

  // Turns the sums into means of normalized harmonics. Returns false if there are none.
  TESSERA_DEVICE bool average() {
    if (bonds_ == 0 || overlaps_) return false;
    double norm = std::sqrt((2 * degree_ + 1) / (4 * pi)) / bonds_;
    for (int m = 0; m <= degree_; ++m) {
      if (m > 0) norm /= std::sqrt((degree_ + m) * (degree_ - m + 1.0));
      sums_[m] = sums_[m] * norm;
    }
    return true;
  }

  TESSERA_DEVICE Complex at(int order) const {
    if (order >= 0) return sums_[order];
    return Complex{sums_[-order].re, -sums_[-order].im} * (order % 2 == 0 ? 1.0 : -1.0);
  }

  TESSERA_DEVICE double magnitude() const {
    double sum = 0;
    for (int m = -degree_; m <= degree_; ++m) sum += square(at(m).re) + square(at(m).im);
    return std::sqrt(sum);
  }

  TESSERA_DEVICE double third_order(const double* weights) const {
    double sum = 0;
    for (int m1 = -degree_; m1 <= 0; ++m1) {
      for (int m2 = 0; 2 * m2 <= -m1; ++m2) sum += *weights++ * (at(m1) * at(m2) * at(-m1 - m2)).re;
    }
    return sum;
  }

 private:
  int degree_;
  int bonds_ = 0;
  bool overlaps_ = false;
  Complex sums_[BondOrderSettings::highest_degree + 1];
};

struct MeasureBondOrder {
  // Below this, an order parameter is round-off, and nothing is divided by it.
  static constexpr double least_order = 1e-6;

  NeighborView near;
  int group;
  double cutoff_sq;
  const int* degrees;
  int degree_count, neighbors;
  bool has_third_order, has_normalized_third_order;
  int with_components;
  const double* wigner_weights;
  int columns;
  double* values;

  TESSERA_DEVICE void write(const Harmonics& harmonics, int k, const double* weights,
                            double* row) const {
    const int degree = degrees[k];
    const double magnitude = harmonics.magnitude();
    row[k] = magnitude * std::sqrt(4 * pi / (2 * degree + 1));
    const double per_magnitude = row[k] < least_order ? 0 : 1 / magnitude;
    double* next = row + degree_count;
    if (has_third_order || has_normalized_third_order) {
      const double third = harmonics.third_order(weights);
      if (has_third_order) {
        next[k] = third / std::sqrt(2.0 * degree + 1);
        next += degree_count;
      }
      if (has_normalized_third_order) {
        next[k] = third * per_magnitude * square(per_magnitude);
        next += degree_count;
      }
    }
    if (k != with_components) return;
    for (int m = -degree; m <= degree; ++m) {
      const Complex component = harmonics.at(m) * per_magnitude;
      *next++ = component.re;
      *next++ = component.im;
    }
  }

  TESSERA_DEVICE void operator()(int atom) const {
    double* row = values + std::int64_t{near.atoms.host_index[atom]} * columns;
    for (int column = 0; column < columns; ++column) row[column] = 0;
    if ((near.atoms.groups[atom] & group) == 0) return;
    Smallest<Vec3d, most_nearest_neighbors> nearest(neighbors);
    if (neighbors > 0) find_nearest(near, atom, cutoff_sq, nearest);
    if (nearest.count < neighbors) return;

    const double* weights = wigner_weights;
    for (int k = 0; k < degree_count; ++k) {
      // LAMMPS's bonds point towards the central atom.
      Harmonics harmonics(degrees[k]);
      for (int n = 0; n < neighbors; ++n) harmonics.add(-nearest.entries[n]);
      if (neighbors == 0) {
        for_each_neighbor(near, atom, [&](const NearAtom& other) {
          if (other.distance_sq < cutoff_sq) harmonics.add(-other.offset);
        });
      }
      if (!harmonics.average()) return;
      write(harmonics, k, weights, row);
      if (weights != nullptr) weights += (degrees[k] / 2 + 1) * ((degrees[k] + 1) / 2 + 1);
    }
  }
};

}  // namespace

void measure_bond_order(const AtomAnalysis& analysis, const BondOrderSettings& settings) {
  Neighborhood& neighborhood = analysis.neighborhood;
  Stream& stream = neighborhood.system().stream;
  neighborhood.integers.upload(stream, settings.degrees);
  neighborhood.numbers.upload(stream, settings.wigner_weights);
  for_each(stream, analysis.near.atoms.count,
           MeasureBondOrder{analysis.near, analysis.group, analysis.cutoff_sq,
                            neighborhood.integers.data(), static_cast<int>(settings.degrees.size()),
                            settings.neighbors, settings.has_third_order,
                            settings.has_normalized_third_order, settings.with_components,
                            settings.wigner_weights.empty() ? nullptr : neighborhood.numbers.data(),
                            settings.columns, analysis.values});
}

}  // namespace tessera
