#pragma once

#include "lib/manybody/bond_angle.h"

namespace tessera {

template <class Real>
struct StillingerWeber {
  static constexpr bool has_bond_order = false;
  static constexpr bool has_long_pairs = false;

  // (repulsion * (sigma / r)^p - attraction * (sigma / r)^q) * decay
  struct TwoBody {
    BondDecay<Real> decay;  // its length is sigma
    Real repulsion, p;
    Real attraction, q;
  };
  struct Pair {
    TwoBody two_body;
    BondDecay<Real> decay;
  };
  using Triplet = AnglePenalty<Real>;

  TESSERA_DEVICE Sloped<Real> two_body(Real r, const TwoBody& c) const {
    if (r >= c.decay.cutoff) return {};
    const Real inverse = reciprocal(r);
    const Real log_ratio = std::log(c.decay.length * inverse);
    const Real repulsion = c.repulsion * std::exp(c.p * log_ratio);
    const Real attraction = c.attraction * std::exp(c.q * log_ratio);
    return Sloped<Real>{repulsion - attraction, (c.q * attraction - c.p * repulsion) * inverse} *
           c.decay.at(r);
  }
};

}  // namespace tessera
