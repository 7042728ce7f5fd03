#pragma once

#include "lib/lambda/tile_pass.h"
#include "lib/solvent/radius_models.h"

namespace tessera {

// The base of the first and the last tile pass, which both need each atom's sphere.
template <class RealType, class Model>
struct DescreeningPass {
  using Real = RealType;
  static constexpr bool has_close_form = true;

  // The first two are all that the forces between distant atoms need.
  struct Sphere {
    Real scaled_sq;
    Real volume;  // lambda times the scaled radius cubed
    Real lambda, varies, radius, scaled_radius;
  };

  struct StoredSphere {
    PairParameters<Real> parameters;
    int type;
  };

  const PairParameters<Real>* parameters;
  const int* type;
  const TypeSphere<Real>* types;
  Real close_sq;  // at most the cutoff's square

  TESSERA_DEVICE StoredSphere fetch_sphere(int atom) const {
    return {load(parameters + atom), load(type + atom)};
  }

  TESSERA_DEVICE Sphere sphere_of(const StoredSphere& stored) const {
    const PairParameters<Real>& atom = stored.parameters;
    const TypeSphere<Real> of_type = load(types + stored.type);
    const Real radius = atom.radius + of_type.radius;
    const Real scaled = radius * (atom.scale + of_type.scale);
    const Real volume = atom.lambda * square(scaled) * scaled;
    return {square(scaled), volume, atom.lambda, atom.varies, radius, scaled};
  }

  // The descreening of `atom` by `other`, without the factor of the other's lambda.
  static TESSERA_DEVICE Descreening<Real> close_descreening(Real r_squared, const Sphere& atom,
                                                            const Sphere& other) {
    // The integrals are flat around zero distance, where their formulas lose all digits.
    constexpr Real closest = std::is_same_v<Real, float> ? 0x1p-6 : 0x1p-14;
    return Model::anywhere(Distance<Real>::from_squared(max(r_squared, square(closest))),
                           atom.radius, other.scaled_radius);
  }
};

// The first tile pass: sums each atom's descreening integral.
template <class Real, class Model>
struct SumDescreening : DescreeningPass<Real, Model> {
  static constexpr bool has_forces = false;
  static constexpr bool gathers = true;
  using Stored = typename DescreeningPass<Real, Model>::StoredSphere;
  using Values = typename DescreeningPass<Real, Model>::Sphere;

  TESSERA_DEVICE Stored fetch(int atom) const { return this->fetch_sphere(atom); }
  TESSERA_DEVICE Values values(const Stored& atom, Real /*charge*/) const {
    return this->sphere_of(atom);
  }

  TESSERA_DEVICE PassResult<Real> pair(Real r_squared, PairKind /*kind*/, const Values& own,
                                       const Values& other) const {
    PassResult<Real> result{};
    result.to_own = other.volume * Model::apart(r_squared, other.scaled_sq).integral;
    result.to_other = own.volume * Model::apart(r_squared, own.scaled_sq).integral;
    return result;
  }

  TESSERA_DEVICE PassResult<Real> close_pair(Real r_squared, const Values& own,
                                             const Values& other) const {
    PassResult<Real> result{};
    result.to_own = other.lambda * this->close_descreening(r_squared, own, other).integral;
    result.to_other = own.lambda * this->close_descreening(r_squared, other, own).integral;
    return result;
  }
};

// The arguments of the kernels between the passes, in which one thread takes one owned atom.
template <class Real>
struct BornAtoms {
  AtomStore::View store;
  const AtomParameters* parameters;
  const TypeSphere<Real>* types;
  BornParameters settings;
  double* gathered;
  BornAtom<Real>* atoms;

  // The atom's parameters plus its type's. The radius is zero if the atom takes no part.
  TESSERA_DEVICE AtomParameters parameters_of(int atom) const {
    AtomParameters own = parameters[store.host_index[atom]];
    const TypeSphere<Real> of_type = types[store.type[atom]];
    own.radius = (own.radius + of_type.radius) * own.takes_part;
    own.gamma += of_type.gamma;
    return own;
  }

  TESSERA_DEVICE double take_gathered(int atom) const {
    const double sum = gathered[atom];
    gathered[atom] = 0;
    return sum;
  }
};

template <class Real, class Model>
struct FindBornRadii : BornAtoms<Real> {
  TESSERA_DEVICE void operator()(int atom) const {
    const double radius = this->parameters_of(atom).radius;
    const double sum = this->take_gathered(atom);
    const BornRadius born =
        radius > 0 ? Model::born_radius(sum, radius, this->settings) : BornRadius{1, 0};
    this->atoms[atom] = {static_cast<Real>(born.value), static_cast<Real>(born.growth), 0};
  }
};

// The second tile pass: Still's pair energy, and its derivative by the log of each Born radius.
template <class RealType>
struct PolarPairs {
  using Real = RealType;
  static constexpr bool has_forces = true;
  static constexpr bool gathers = true;
  static constexpr bool has_close_form = false;
  using Stored = Real;
  struct alignas(16) Values {
    Real charge, radius, per_radius;
  };

  const BornAtom<Real>* atoms;
  Real polar_constant;
  Real shift;

  TESSERA_DEVICE Stored fetch(int atom) const { return load(&atoms[atom].born_radius); }
  TESSERA_DEVICE Values values(Real radius, Real charge) const {
    return {charge, radius, reciprocal(radius)};
  }

  TESSERA_DEVICE PassResult<Real> pair(Real r_squared, PairKind /*kind*/, const Values& own,
                                       const Values& other) const {
    constexpr auto log2_e = static_cast<Real>(1.44269504088896340736);
    const Real decay = std::exp2(-log2_e / 4 * other.per_radius * own.per_radius * r_squared);
    const Real radii = own.radius * other.radius;
    const Real inverse = inverse_sqrt(r_squared + radii * decay);
    const Real charges = polar_constant * other.charge * own.charge;
    const Real slope = charges * inverse * square(inverse);
    const Real by_radius = slope * decay * (radii * Real{-0.5} - r_squared * Real{0.125});
    return {slope - slope * decay * Real{0.25}, by_radius, by_radius, 0,
            charges * (inverse - shift),        0};
  }
};

// Adds each atom's own polar and non-polar energy, and sets BornAtom::by_integral.
template <class Real, class Model>
struct AddSelfTerms : BornAtoms<Real> {
  static constexpr int block_size = 128;

  double* lambda_slope;
  Outputs outputs;

  TESSERA_DEVICE void operator()(Thread thread) const {
    const int atom = thread.global_index();
    Sums<double> sums{};
    double slope = 0;
    if (atom < this->store.count) {
      const AtomParameters own = this->parameters_of(atom);
      BornAtom<Real>& born = this->atoms[atom];
      const double per_radius = own.radius > 0 ? 1 / static_cast<double>(born.born_radius) : 0;
      const double whole = own.radius + this->settings.radius_offset;
      const double ratio = whole * per_radius;
      const double cube = square(ratio) * ratio;
      const double nonpolar = Model::nonpolar_energy(whole, own.gamma, this->settings) *
                              (Model::nonpolar_power == 6 ? square(cube) : cube);
      sums.energy = own.lambda * nonpolar;
      sums.coulomb_energy =
          this->settings.polar_constant / 2 * square(this->store.charge[atom]) * per_radius;
      slope = own.varies * nonpolar;
      const double by_radius =
          this->take_gathered(atom) - sums.coulomb_energy - Model::nonpolar_power * sums.energy;
      born.by_integral = static_cast<Real>(by_radius) * born.growth;
      if (outputs.request.per_atom()) {
        atomic_add(&outputs.atom_sums[atom].energy,
                   (sums.energy + sums.coulomb_energy) * outputs.scale);
      }
    }
    if (!outputs.request.energy) return;
    add_sums(thread, outputs.accumulator, sums, outputs.scale);
    add_lambda_slope(thread, lambda_slope, slope);
  }
};

// The last tile pass: the forces that act through the Born radii.
template <class Real, class Model>
struct ChainForces : DescreeningPass<Real, Model> {
  static constexpr bool has_forces = true;
  static constexpr bool gathers = false;
  using Sphere = typename DescreeningPass<Real, Model>::Sphere;
  struct Stored {
    typename DescreeningPass<Real, Model>::StoredSphere sphere;
    Real by_integral;
  };
  struct alignas(16) Values {
    Real by_integral;
    Sphere sphere;
  };

  const BornAtom<Real>* atoms;

  TESSERA_DEVICE Stored fetch(int atom) const {
    return {this->fetch_sphere(atom), load(&atoms[atom].by_integral)};
  }
  TESSERA_DEVICE Values values(const Stored& atom, Real /*charge*/) const {
    return {atom.by_integral, this->sphere_of(atom.sphere)};
  }

  TESSERA_DEVICE PassResult<Real> pair(Real r_squared, PairKind /*kind*/, const Values& own,
                                       const Values& other) const {
    const auto through = [&](Real by_integral, const Sphere& by) {
      const Descreening<Real> part = Model::apart(r_squared, by.scaled_sq);
      return Slopes{by_integral * by.volume * part.slope_over_r,
                    by_integral * by.varies * by.scaled_sq * by.scaled_radius * part.integral};
    };
    return combine(through(own.by_integral, other.sphere), through(other.by_integral, own.sphere));
  }

  TESSERA_DEVICE PassResult<Real> close_pair(Real r_squared, const Values& own,
                                             const Values& other) const {
    const auto through = [&](const Values& atom, const Sphere& by) {
      const Descreening<Real> part = this->close_descreening(r_squared, atom.sphere, by);
      return Slopes{atom.by_integral * by.lambda * part.slope_over_r,
                    atom.by_integral * by.varies * part.integral};
    };
    return combine(through(own, other.sphere), through(other, own.sphere));
  }

  // The energy's derivatives through the Born radius of one of the two atoms.
  struct Slopes {
    Real slope_over_r, lambda_slope;
  };
  static TESSERA_DEVICE PassResult<Real> combine(Slopes first, Slopes second) {
    PassResult<Real> result{};
    result.force_over_r = -first.slope_over_r - second.slope_over_r;
    result.lambda_slope = first.lambda_slope + second.lambda_slope;
    return result;
  }
};

}  // namespace tessera
