// The formulas for TilePass of the pairs between two layers.
#pragma once

#include "lib/interlayer/interlayer.h"
#include "lib/lambda/tile_pass.h"

namespace tessera {

// The polynomial of degree seven that falls from 1 to 0, flat to third order at both ends. In
// factors, so that its tail keeps its digits.
template <class Real>
struct Taper {
  Real value;
  Real fall_over_r;

  TESSERA_DEVICE Taper(Real r, Real per_length) {
    const Real x = r * per_length;
    const Real rest_cubed = square(1 - x) * (1 - x);
    value = rest_cubed * (1 - x) * (1 + x * (4 + x * (10 + x * 20)));
    fall_over_r = 140 * square(per_length) * square(x) * rest_cubed;
  }

  TESSERA_DEVICE Real force_over_r(Interaction<Real> bare) const {
    return bare.force_over_r * value + bare.energy * fall_over_r;
  }
};

// What the passes have in common. It ends without padding.
template <class RealType, template <class> class Pair>
struct PairsOfLayers {
  using Real = RealType;
  static constexpr bool has_forces = true;
  static constexpr bool has_close_form = false;

  int types;
  Real per_taper;
  const Pair<Real>* pairs;
  const int *type, *molecule;

  TESSERA_DEVICE Pair<Real> coefficients(int own, int other) const {
    return load(pairs + static_cast<unsigned>(own * types + other));
  }

  template <class Values>
  TESSERA_DEVICE PassResult<Real> across_normals(Vec3<Real> d, Real r_squared, const Values& own,
                                                 const Values& other) const {
    const Pair<Real> c = coefficients(own.type, other.type);
    const auto r = Distance<Real>::from_squared(r_squared);
    const Real own_height = dot(own.normal, d);
    const Real other_height = dot(other.normal, d);
    const Sloped<Real> own_overlap =
        c.own_overlap((r_squared - square(own_height)) * c.per_width_sq);
    const Sloped<Real> other_overlap =
        c.other_overlap((r_squared - square(other_height)) * c.per_width_sq);
    const Real decay = std::exp(-c.rate * r.value());
    const Real repulsion = decay * (c.isotropic + own_overlap.value + other_overlap.value);
    const Interaction<Real> dispersion = c.dispersion(r);
    const Taper<Real> taper(r.value(), per_taper);
    const Real across = 2 * c.per_width_sq * decay * taper.value;
    const Real radial = taper.force_over_r(
        {c.rate * repulsion * r.inverse + dispersion.force_over_r, repulsion + dispersion.energy});
    return {radial - across * (own_overlap.slope + other_overlap.slope),
            across * own_overlap.slope * own_height,
            across * other_overlap.slope * other_height,
            dispersion.energy * taper.value,
            repulsion * taper.value - c.offset,
            0};
  }
};

template <class Real, template <class> class Pair>
struct CurvedLayers : PairsOfLayers<Real, Pair> {
  static constexpr bool gathers = true;

  struct Values {
    Vec3<Real> normal;
    int type, molecule;
  };
  using Stored = Values;

  const Vec4<Real>* normals;
  Vec4<Real>* turning;

  TESSERA_DEVICE Values fetch(int atom) const {
    return {load(normals + atom).xyz, load(this->type + atom), load(this->molecule + atom)};
  }
  TESSERA_DEVICE Values values(const Values& atom, Real /*charge*/) const { return atom; }
  TESSERA_DEVICE PassResult<Real> pair(Vec3<Real> d, Real r_squared, const Values& own,
                                       const Values& other) const {
    return select(own.molecule != other.molecule, this->across_normals(d, r_squared, own, other),
                  {});
  }
};

template <class Real>
struct FlatLayers : PairsOfLayers<Real, CrespiPair> {
  static constexpr bool gathers = false;

  struct Values {
    Vec3<Real> normal;
    int type;
  };
  using Stored = int;

  TESSERA_DEVICE int fetch(int atom) const { return load(this->type + atom); }
  TESSERA_DEVICE Values values(int type, Real /*charge*/) const { return {{0, 0, 1}, type}; }
  // With the normals as constants, the compiler finds that the two overlaps are one.
  TESSERA_DEVICE PassResult<Real> pair(Vec3<Real> d, Real r_squared, const Values& own,
                                       const Values& other) const {
    return this->across_normals(d, r_squared, values(own.type, 0), values(other.type, 0));
  }
};

template <class Real>
struct ShieldedLayers : PairsOfLayers<Real, ShieldedPair> {
  static constexpr bool gathers = false;

  struct Stored {
    int type, molecule;
  };
  struct Values {
    Real charge;
    int type, molecule;
  };

  SpecialWeights<Real> weights;

  TESSERA_DEVICE Stored fetch(int atom) const {
    return {load(this->type + atom), load(this->molecule + atom)};
  }
  TESSERA_DEVICE Values values(const Stored& atom, Real charge) const {
    return {charge, atom.type, atom.molecule};
  }
  TESSERA_DEVICE PassResult<Real> pair(Real r_squared, PairKind kind, const Values& own,
                                       const Values& other) const {
    const ShieldedPair<Real> c = this->coefficients(own.type, other.type);
    const Real weight =
        kind == PairKind::plain ? 1 : weights.coulomb[static_cast<unsigned>(kind) % 4];
    const Real r = std::sqrt(r_squared);
    const Real inverse = reciprocal(std::cbrt(r_squared * r + c.shield_cubed));
    const Real energy = c.coulomb_constant * own.charge * other.charge * weight * inverse;
    const Taper<Real> taper(r, c.per_taper);
    PassResult<Real> result{};
    result.force_over_r = taper.force_over_r({energy * r * square(inverse) * inverse, energy});
    result.coulomb_energy = energy * taper.value;
    return select(own.molecule != other.molecule && r_squared < c.cutoff_sq, result, {});
  }
};

}  // namespace tessera
