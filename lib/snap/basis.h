// The bispectrum as tables, so that one kernel serves any band limit and number of elements.
//
// A neighbour is a point (a, b) of the 3-sphere, with complex a and b. Each entry of its Wigner
// matrices is a constant times a^p b^q P(|b|^2), where a negative power is one of the conjugate,
// and P is a monic Jacobi polynomial of some degree n. Its band is 2j = |p| + |q| + 2n. A harmonic
// is one choice of |p|, |q| and n, and has a moment for each of the four choices of signs: the
// weighted sum of that product over the neighbours. The constants are in the tables' coefficients.
#pragma once

#include <cstdint>
#include <vector>

namespace tessera::snap {

// The tables grow with its seventh power.
inline constexpr int max_band_limit = 14;

// A harmonic's moments are in this order: a^p b^q, a^p b^-q, and the conjugates of those two.
inline constexpr int moments_per_harmonic = 4;

// Gives a harmonic's polynomial as (y - shift) times the last one, less `back` times the one
// before.
template <class Real>
struct alignas(2 * sizeof(Real)) Recurrence {
  Real shift, back;
};

// Harmonics that differ only in their degree, and whose moments one thread sums together.
struct alignas(16) Chain {
  static constexpr int longest = 4;

  int harmonic;  // that of degree zero
  int channel;
  std::uint16_t p, q;
  std::uint16_t first_degree, degrees;
};

// A constant times two moments.
template <class Real>
struct Product {
  std::uint16_t first, second;
  Real coefficient;
};

// Products that are read in one access.
template <class Real>
struct alignas(16) ProductBatch {
  static constexpr int size = 2;
  Product<Real> product[size];

  ProductBatch() = default;
  template <class Exact>
  explicit ProductBatch(const ProductBatch<Exact>& exact) {
    for (int k = 0; k < size; ++k) {
      const Product<Exact>& from = exact.product[k];
      product[k] = {from.first, from.second, static_cast<Real>(from.coefficient)};
    }
  }
};

// One entry of the Clebsch-Gordan product of two bands, and what it is multiplied by: a moment for
// a descriptor, or the energy's slope by a descriptor for an adjoint.
struct alignas(16) Coupling {
  int first_batch, end_batch;
  int factor;
  std::uint16_t first_channel, second_channel;
};

// The couplings that add up to one descriptor, or to the adjoint of one moment.
struct alignas(16) CouplingSum {
  int target;
  int first_coupling, end_coupling;
  int batches;
};

struct BasisSettings {
  int band_limit;  // twojmax
  // Each element has a density of its own, or all share one.
  int channels;
  bool self_in_all_channels;
  bool divides_by_dimension;
  bool subtracts_lone_atom;
};

struct Basis {
  explicit Basis(const BasisSettings& chosen);

  int descriptors() const { return static_cast<int>(bands_of_descriptor.size()); }
  // What is subtracted from a descriptor of an atom of this element.
  double offset(int descriptor, int element) const;

  BasisSettings settings;
  // Of one channel, in the order of p, q and the degree.
  std::vector<Recurrence<double>> recurrences;
  std::vector<Chain> chains;
  std::vector<ProductBatch<double>> batches;
  std::vector<Coupling> couplings;
  // The longest come first.
  std::vector<CouplingSum> descriptor_sums, adjoint_sums;

  struct Band {
    int level;  // 2j
    int channel;
  };
  struct Triple {
    Band first, second, coupled;
  };
  std::vector<Triple> bands_of_descriptor;
  // Sets of descriptors that differ only in the order of their bands, and so are equal.
  std::vector<std::vector<int>> equal_descriptors;
};

}  // namespace tessera::snap
