// The evaluators of smoothed particle hydrodynamics.
#pragma once

#include "lib/meso/equation_of_state.h"
#include "lib/meso/evaluator.h"

namespace tessera {

// The gradient of Lucy's kernel.
template <class Real>
struct LucyGradient {
  Real inverse_range, factor;

  static LucyGradient of(double range, int dimension) {
    return {1 / range, (dimension == 3 ? -315 / (4 * pi) : -60 / pi) / std::pow(range, dimension)};
  }

  // Over the distance, and times a mass. In this order each factor fits a float in any units.
  TESSERA_DEVICE Real times(Real mass, Real r_squared) const {
    return mass * factor * square((1 - std::sqrt(r_squared) * inverse_range) * inverse_range);
  }
};

// The pressure, the continuity equation and the energy equation, with no viscosity yet.
template <class Real>
struct SphFlow : MesoEvaluator {
  static constexpr FieldSet fields =
      (fluid_fields | FieldSet{field::mass}) - FieldSet{field::estimated_temperature};

  using Material = EquationOfState;
  struct alignas(16) Site {
    Vec3<Real> velocity;
    Real mass, density, inverse_density, pressure_over_density_sq, sound_speed;
  };

  static TESSERA_DEVICE Site site(const FluidAtoms& fluid, int atom, double mass,
                                  const Material& material) {
    const double density = fluid.density[atom];
    const EquationOfState::State state =
        material.at(density, fluid.thermal_state[atom], mass, fluid.heat_capacity[atom]);
    return {fluid.estimated_velocity[atom].as<Real>(),
            static_cast<Real>(mass),
            static_cast<Real>(density),
            static_cast<Real>(1 / density),
            static_cast<Real>(state.pressure / square(density)),
            static_cast<Real>(state.sound_speed)};
  }

 protected:
  // `gradient` is times the other's mass, and `stress` is added to the two pressure terms.
  static TESSERA_DEVICE void add_flow(Vec3<Real> separation, const Site& own, const Site& other,
                                      Real gradient, Real stress, MesoTotals<Real>& total) {
    const Real recession = dot(separation, own.velocity - other.velocity);
    const Real pressures = own.pressure_over_density_sq + other.pressure_over_density_sq + stress;
    const Real force_over_r = -own.mass * gradient * pressures;
    total.push(separation, separation * force_over_r);
    total.density += gradient * recession;
    total.heating -= force_over_r * recession / 2;
  }
};

// A flow with Monaghan's artificial viscosity, which acts between particles that approach.
template <class Real>
struct MonaghanFlow : SphFlow<Real> {
  using typename SphFlow<Real>::Site;
  struct Coefficients {
    Real cutoff_sq;
    LucyGradient<Real> lucy;
    Real viscosity;
    Real tail;  // added to each particle's pressure term
  };

  static TESSERA_DEVICE void add(const MesoPair<Real>& pair, const Site& own, const Site& other,
                                 const Coefficients& c, MesoTotals<Real>& total) {
    const Real recession = dot(pair.separation, own.velocity - other.velocity);
    const Real softened_q_sq =
        pair.r_squared * square(c.lucy.inverse_range) + static_cast<Real>(0.01);
    const Real viscous = -c.viscosity * (own.sound_speed + other.sound_speed) * recession *
                         c.lucy.inverse_range *
                         reciprocal(softened_q_sq * (own.density + other.density));
    SphFlow<Real>::add_flow(pair.separation, own, other, c.lucy.times(other.mass, pair.r_squared),
                            2 * c.tail + (recession < 0 ? viscous : 0), total);
  }
};

// A flow with Morris's laminar viscosity, a drag along the relative velocity.
template <class Real>
struct MorrisFlow : SphFlow<Real> {
  static constexpr bool has_drag_virial = true;
  using typename SphFlow<Real>::Site;
  struct Coefficients {
    Real cutoff_sq;
    LucyGradient<Real> lucy;
    Real viscosity;
    Real share_in_virial;  // of the drag
  };

  static TESSERA_DEVICE void add(const MesoPair<Real>& pair, const Site& own, const Site& other,
                                 const Coefficients& c, MesoTotals<Real>& total) {
    const Real gradient = c.lucy.times(other.mass, pair.r_squared);
    SphFlow<Real>::add_flow(pair.separation, own, other, gradient, 0, total);
    const Vec3<Real> velocity = own.velocity - other.velocity;
    const Vec3<Real> drag =
        velocity *
        (own.mass * gradient * (2 * c.viscosity * own.inverse_density * other.inverse_density));
    total.force += drag;
    total.drag_virial += outer(pair.separation, drag * c.share_in_virial);
    total.heating -= dot(drag, velocity) / 2;
  }
};

// The diffusion of internal energy.
template <class Real>
struct HeatConduction : MesoEvaluator {
  static constexpr FieldSet fields{field::mass, field::density, field::thermal_state,
                                   field::heating};
  static constexpr bool pushes = false;

  struct Site {
    double energy;  // neighbours may differ in the last digits of a float
    Real mass, inverse_density;
  };
  struct alignas(16) Coefficients {
    Real cutoff_sq;
    LucyGradient<Real> lucy;
    Real diffusivity;
  };

  static TESSERA_DEVICE Site site(const FluidAtoms& fluid, int atom, double mass,
                                  Material /*material*/) {
    return {fluid.thermal_state[atom], static_cast<Real>(mass),
            static_cast<Real>(1 / fluid.density[atom])};
  }

  static TESSERA_DEVICE void add(const MesoPair<Real>& pair, const Site& own, const Site& other,
                                 const Coefficients& c, MesoTotals<Real>& total) {
    const Real mean_mass = 2 * own.mass * reciprocal(own.mass + other.mass) * other.mass;
    total.heating += c.lucy.times(mean_mass, pair.r_squared) *
                     (own.inverse_density + other.inverse_density) * c.diffusivity *
                     static_cast<Real>(own.energy - other.energy);
  }
};

}  // namespace tessera
