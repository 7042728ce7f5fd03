// The evaluators of those kinds of dissipative particle dynamics that go beyond lib/dpd's.
#pragma once

#include "lib/meso/evaluator.h"

namespace tessera {

// A pair of beads in polar form.
template <class Real>
struct BeadPair {
  Real r;
  Vec3<Real> direction;
  Real radial_velocity;

  TESSERA_DEVICE explicit BeadPair(const MesoPair<Real>& pair) {
    const Real inverse = inverse_sqrt(pair.r_squared);
    r = pair.r_squared * inverse;
    direction = pair.separation * inverse;
    radial_velocity = dot(direction, pair.velocity);
  }

  TESSERA_DEVICE Real fade(Real inverse_cutoff) const {
    return max(Real{0}, 1 - r * inverse_cutoff);
  }
};

// DPD with friction and noise across the line of a pair too (Junghans, Praprotnik and Kremer).
template <class Real>
struct ExtendedDpd : MesoEvaluator {
  static constexpr FieldSet fields{};
  static constexpr bool has_noise = true;

  struct Bath {
    Real friction, noise, exponent;
  };
  struct Coefficients {
    Real cutoff_sq, inverse_cutoff, repulsion;
    Bath along, across;
  };

  static TESSERA_DEVICE void add(const MesoPair<Real>& pair, Site /*own*/, Site /*other*/,
                                 const Coefficients& c, MesoTotals<Real>& total) {
    const BeadPair<Real> beads(pair);
    const Real fade = beads.fade(c.inverse_cutoff);
    const Real along = std::pow(fade, c.along.exponent);
    const Real across = std::pow(fade, c.across.exponent);
    // The square root keeps the noise in balance with the friction.
    const Real noise = std::sqrt(pair.weight) * pair.noise_scale;
    const Real push = pair.weight * (c.repulsion * fade -
                                     c.along.friction * square(along) * beads.radial_velocity) +
                      noise * c.along.noise * along * pair.noise(0);
    const Vec3<Real> sliding = pair.velocity - beads.direction * beads.radial_velocity;
    // Distributed like a projection of the noise, and opposite for the two sides.
    const Vec3<Real> kick = cross(beads.direction, pair.vector_noise());
    total.push(pair.separation, beads.direction * push -
                                    sliding * (pair.weight * c.across.friction * square(across)) +
                                    kick * (noise * c.across.noise * across));
    total.sums.energy +=
        pair.weight * c.repulsion * square(fade) * reciprocal(2 * c.inverse_cutoff);
  }
};

// Warren's many-body DPD: an attraction, and a shorter repulsion that grows with the densities.
template <class Real>
struct ManyBodyDpd : MesoEvaluator {
  static constexpr FieldSet fields{field::density};
  static constexpr bool has_noise = true;

  struct Site {
    Real density;
  };
  struct Coefficients {
    Real cutoff_sq, inverse_cutoff, inverse_core, attraction, repulsion, friction, noise;
  };

  static TESSERA_DEVICE Site site(const FluidAtoms& fluid, int atom, double /*mass*/,
                                  Material /*material*/) {
    return {static_cast<Real>(fluid.density[atom])};
  }

  static TESSERA_DEVICE void add(const MesoPair<Real>& pair, Site own, Site other,
                                 const Coefficients& c, MesoTotals<Real>& total) {
    const BeadPair<Real> beads(pair);
    const Real fade = beads.fade(c.inverse_cutoff);
    const Real core_fade = beads.fade(c.inverse_core);
    const Real attraction = c.attraction * fade;
    const Real repulsion = c.repulsion * (own.density + other.density) * core_fade;
    const Real bath =
        c.noise * pair.noise_scale * pair.noise(0) - c.friction * fade * beads.radial_velocity;
    total.push(pair.separation,
               beads.direction * (pair.weight * (attraction + repulsion + bath * fade)));
    total.sums.energy += pair.weight / 2 *
                         (attraction * fade * reciprocal(c.inverse_cutoff) +
                          repulsion * core_fade * reciprocal(c.inverse_core));
  }
};

// DPD whose beads have temperatures and exchange heat (Li, Tang, Lei, Caswell and Karniadakis).
template <class Real>
struct EnergyDpd : MesoEvaluator {
  static constexpr FieldSet fields{field::mass, field::thermal_state, field::heating,
                                   field::heat_capacity};
  static constexpr bool has_noise = true;

  struct Site {
    double temperature;  // neighbours may differ in the last digits of a float
    Real heat_capacity, inverse_mass;
  };
  // A value at a temperature of 1, and its relative change with the first four powers of T - 1.
  struct Varying {
    Real value, terms[4];

    TESSERA_DEVICE Real at(Real temperature) const {
      const Real t = temperature - 1;
      return value * (1 + t * (terms[0] + t * (terms[1] + t * (terms[2] + t * terms[3]))));
    }
  };
  struct alignas(16) Coefficients {
    Real cutoff_sq, inverse_cutoff, repulsion, friction;
    Varying exponent, conductivity;
    Real heat_exponent, inverse_heat_cutoff;
  };

  static TESSERA_DEVICE Site site(const FluidAtoms& fluid, int atom, double mass,
                                  Material /*material*/) {
    return {fluid.thermal_state[atom], static_cast<Real>(fluid.heat_capacity[atom]),
            static_cast<Real>(1 / mass)};
  }

  static TESSERA_DEVICE void add(const MesoPair<Real>& pair, const Site& own, const Site& other,
                                 const Coefficients& c, MesoTotals<Real>& total) {
    const BeadPair<Real> beads(pair);
    const Real speed = beads.radial_velocity;
    const auto own_temperature = static_cast<Real>(own.temperature);
    const auto other_temperature = static_cast<Real>(other.temperature);
    const Real mean = (own_temperature + other_temperature) / 2;
    const Real product = own_temperature * other_temperature;
    const Real fade = beads.fade(c.inverse_cutoff);
    const Real coupling = std::pow(fade, max(static_cast<Real>(0.01), c.exponent.at(mean)) / 2);
    const Real friction = c.friction * square(coupling);
    const Real variance = 2 * friction * product * reciprocal(mean);
    const Real kick = std::sqrt(variance) * pair.noise(0);
    const Real repulsion = c.repulsion * mean * fade;
    total.push(pair.separation, beads.direction * (pair.weight * (repulsion - friction * speed +
                                                                  kick * pair.noise_scale)));
    total.sums.energy += pair.weight * repulsion * fade * reciprocal(2 * c.inverse_cutoff);

    const Real heat_fade = beads.fade(c.inverse_heat_cutoff);
    if (heat_fade == 0) return;
    // As on the CPU, the kick's work has unit variance whatever the time step.
    const Real work = kick * speed * std::sqrt(static_cast<Real>(1 / pair_noise_variance));
    const Real dissipation =
        friction * square(speed) - variance * (own.inverse_mass + other.inverse_mass) / 2 - work;
    const Real conductance = own.heat_capacity * c.conductivity.at(mean) * other.heat_capacity *
                             square(mean) * std::pow(heat_fade, c.heat_exponent);
    // The noise is opposite for the two sides.
    total.heating +=
        dissipation * reciprocal(own.heat_capacity + other.heat_capacity) +
        conductance * static_cast<Real>(other.temperature - own.temperature) * reciprocal(product) +
        std::sqrt(2 * conductance) * pair.noise_scale * dot(beads.direction, pair.vector_noise());
  }
};

}  // namespace tessera
