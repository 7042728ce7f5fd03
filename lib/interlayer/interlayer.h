// The potentials between the layers of graphene and h-BN. A pair's energy is
//
//   taper(r) [exp(-rate r) (isotropic + overlap(own) + overlap(other)) + dispersion(r)]
//
// where each overlap depends on the pair's distance across one atom's normal. Lengths are in the
// style's length unit.
#pragma once

#include <memory>

#include "lib/lambda/lambda_atoms.h"
#include "lib/pair/potential.h"
#include "lib/pair/sloped.h"

namespace tessera {

// The interlayer potential of Leven, Maaravi, Hod and others.
template <class Real>
struct alignas(16) IlpPair {
  static constexpr Real offset = 0;
  Real rate, isotropic, per_width_sq, c6;
  Real own_height, other_height;
  // The dispersion is divided by 1 + exp(steepness - damping_rate r).
  Real steepness, damping_rate;

  // `t` is the squared transverse distance, in widths.
  TESSERA_DEVICE Sloped<Real> own_overlap(Real t) const {
    return exponential(own_height, Real{1}, t);
  }
  TESSERA_DEVICE Sloped<Real> other_overlap(Real t) const {
    return exponential(other_height, Real{1}, t);
  }
  TESSERA_DEVICE Interaction<Real> dispersion(Distance<Real> r) const {
    const Real excess = std::exp(steepness - damping_rate * r.value());
    const Real damping = reciprocal(1 + excess);
    const Real energy = -c6 * square(r.inverse_squared) * r.inverse_squared * damping;
    return {energy * (6 * r.inverse - damping_rate * excess * damping) * r.inverse, energy};
  }
};

// The potential of Kolmogorov and Crespi.
template <class Real>
struct alignas(16) CrespiPair {
  Real rate, isotropic, per_width_sq, c6;
  Real c0, c2, c4;
  Real offset;

  TESSERA_DEVICE Sloped<Real> own_overlap(Real t) const {
    return Sloped<Real>{c0 + t * (c2 + t * c4), c2 + 2 * t * c4} * exponential(Real{1}, Real{1}, t);
  }
  TESSERA_DEVICE Sloped<Real> other_overlap(Real t) const { return own_overlap(t); }
  TESSERA_DEVICE Interaction<Real> dispersion(Distance<Real> r) const {
    const Real energy = -c6 * square(r.inverse_squared) * r.inverse_squared;
    return {6 * energy * r.inverse_squared, energy};
  }
};

// Coulomb's law with (r^3 + shield_cubed)^(1/3) in place of r.
template <class Real>
struct alignas(16) ShieldedPair {
  Real shield_cubed;
  Real cutoff_sq;
  Real per_taper;  // 1 over the distance at which the taper ends; 0 for none
  Real coulomb_constant;
};

template <template <class> class Pair>
struct LayerParameters {
  PairRange range;
  double per_taper;
  int types;
  std::vector<Pair<double>> pairs;  // types x types
};

// A molecule is a layer. An atom's normal is that of its bonded neighbours, which are those of its
// molecule in the term's list within a distance, whose squares `bonds_sq` has for all type pairs.
// So that list may be short, and the kernels build `tiles` for the pairs of two layers.
//
// These two tally the repulsion as Coulomb energy, to tell it from the dispersion.
template <template <class> class Pair>
std::unique_ptr<PairKernels> make_layer_kernels(System& system,
                                                const LayerParameters<Pair>& parameters,
                                                const std::vector<double>& bonds_sq,
                                                const Exclusions& exclusions, TileList& tiles);
// With all normals along z, and for all listed pairs.
std::unique_ptr<PairKernels> make_flat_layer_kernels(System& system,
                                                     const LayerParameters<CrespiPair>& parameters);

std::unique_ptr<PairKernels> make_shielded_kernels(System& system,
                                                   const LayerParameters<ShieldedPair>& parameters);

}  // namespace tessera
