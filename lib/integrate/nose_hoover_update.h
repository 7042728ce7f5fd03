// The scalar half of a Nose-Hoover step. It follows the CPU's operator splitting, so that the
// trajectories agree.
#pragma once

#include "atoms/halt.h"
#include "integrate/nose_hoover_state.h"

namespace tessera {

// Carries a point of one box to the same fractional place in another.
struct BoxMap {
  Vec3d from, to;
  Triangular stretch;

  TESSERA_HOST_DEVICE Vec3d operator()(Vec3d position) const {
    return to + stretch * (position - from);
  }
};

// What the scalar half tells the atoms to do.
struct NoseHooverMotion {
  double thermostat_scale;
  Vec3d barostat_scale;
  Vec3d shear;  // yz, xz, xy
  BoxMap before_drift, after_drift;

  TESSERA_HOST_DEVICE Vec3d couple_to_box(Vec3d velocity) const {
    const Vec3d v = velocity * barostat_scale;
    return Vec3d{v.x - (v.y * shear.z + v.z * shear.y), v.y - v.z * shear.x, v.z} * barostat_scale;
  }
};

// Advances a chain by half of `dt`. Returns the factor for the velocities that it acts on.
TESSERA_HOST_DEVICE double advance_chain(Chain& chain, double twice_kinetic, double target,
                                         double kt, double dt) {
  const double h = dt / chain.substeps;
  const auto accelerate = [&](int k) {
    const double excess =
        k == 0 ? twice_kinetic - target : chain.mass[k - 1] * square(chain.velocity[k - 1]) - kt;
    chain.acceleration[k] = k > 0 || chain.mass[0] > 0 ? excess / chain.mass[k] : 0;
  };
  const auto kick = [&](int k, double drag) {
    const double damping = k + 1 < chain.length ? std::exp(-h / 8 * chain.velocity[k + 1]) : 1;
    chain.velocity[k] =
        (chain.velocity[k] * damping + chain.acceleration[k] * h / 4) * drag * damping;
  };

  double total = 1;
  accelerate(0);
  for (int substep = 0; substep < chain.substeps; ++substep) {
    for (int k = chain.length - 1; k >= 0; --k) kick(k, chain.drag_factor);
    const double scale = std::exp(-h / 2 * chain.velocity[0]);
    total *= scale;
    twice_kinetic *= scale * scale;
    for (int k = 0; k < chain.length; ++k) chain.position[k] += h / 2 * chain.velocity[k];
    for (int k = 0; k < chain.length; ++k) {
      accelerate(k);
      kick(k, 1);
    }
  }
  return total;
}

class NoseHooverUpdate {
 public:
  TESSERA_HOST_DEVICE NoseHooverUpdate(NoseHooverState& state, Box& box, std::int64_t step)
      : state_(state),
        thermostat_(state.thermostat),
        barostat_(state.barostat),
        box_(box),
        step_(step) {}

  HaltCause failure = HaltCause::none;

  // The sums of m v v are over the temperature's group: inside this fix's group, and outside it.
  TESSERA_HOST_DEVICE NoseHooverMotion first_half(const Tensor<double>& inside,
                                                  const Tensor<double>& outside) {
    NoseHooverMotion motion{};
    advance_barostat_chain();
    if (thermostat_.enabled) {
      thermostat_.target = state_.ramp.between(thermostat_.start, thermostat_.stop, step_);
    }
    motion.thermostat_scale = advance_thermostat();
    if (!barostat_.enabled) return motion;

    set_pressure_target();
    kick_box(inside * square(motion.thermostat_scale) + outside);
    const double* rate = barostat_.strain_rate;
    const auto scale = [&](int axis) {
      return std::exp(-state_.step.dt / 4 * (rate[axis] + barostat_.mtk_rate));
    };
    motion.barostat_scale = {scale(0), scale(1), scale(2)};
    if (barostat_.tilts) motion.shear = Vec3d{rate[3], rate[4], rate[5]} * (state_.step.dt / 2);
    motion.before_drift = move_box();
    motion.after_drift = move_box();
    return motion;
  }

  // Returns the thermostat's factor.
  TESSERA_HOST_DEVICE double second_half(const Tensor<double>& kinetic) {
    const double scale = state_.degrees_of_freedom * state_.boltzmann;
    thermostat_.current = scale > 0 ? kinetic.trace() * state_.kinetic_to_energy / scale : 0;
    if (barostat_.enabled) kick_box(kinetic);
    const double factor = advance_thermostat();
    advance_barostat_chain();
    return factor;
  }

 private:
  // m s m^T for a symmetric s.
  static TESSERA_HOST_DEVICE void transform(const Triangular& m, const double* s, double* result) {
    const Vec3d x = m * Vec3d{s[0], s[5], s[4]};
    const Vec3d y = m * Vec3d{s[5], s[1], s[3]};
    const Vec3d z = m * Vec3d{s[4], s[3], s[2]};
    const Vec3d first = m * Vec3d{x.x, y.x, z.x};
    const Vec3d second = m * Vec3d{x.y, y.y, z.y};
    result[0] = first.x;
    result[1] = second.y;
    result[2] = m.zz * z.z;
    result[3] = second.z;
    result[4] = first.z;
    result[5] = first.y;
  }

  TESSERA_HOST_DEVICE int components() const { return barostat_.tilts ? 6 : 3; }
  TESSERA_HOST_DEVICE int controlled_axes() const {
    return int{barostat_.controls[0]} + int{barostat_.controls[1]} + int{barostat_.controls[2]};
  }

  TESSERA_HOST_DEVICE double advance_thermostat() {
    if (!thermostat_.enabled) return 1;
    const double kt = state_.boltzmann * thermostat_.target;
    Chain& chain = thermostat_.chain;
    for (int k = 0; k < chain.length; ++k) {
      chain.mass[k] = (k == 0 ? state_.degrees_of_freedom : 1) * kt / square(thermostat_.frequency);
    }
    const double factor =
        advance_chain(chain, state_.degrees_of_freedom * state_.boltzmann * thermostat_.current,
                      state_.degrees_of_freedom * kt, kt, state_.step.dt);
    thermostat_.current *= factor * factor;
    return factor;
  }

  TESSERA_HOST_DEVICE void advance_barostat_chain() {
    if (!barostat_.enabled || barostat_.chain.length == 0) return;
    double twice_kinetic = 0;
    int freedoms = 0;
    for (int k = 0; k < components(); ++k) {
      if (!barostat_.controls[k]) continue;
      twice_kinetic += barostat_.mass[k] * square(barostat_.strain_rate[k]);
      ++freedoms;
    }
    const double kt = state_.boltzmann * thermostat_.target;
    const double factor =
        advance_chain(barostat_.chain, twice_kinetic, barostat_.isotropic ? kt : freedoms * kt, kt,
                      state_.step.dt);
    for (int k = 0; k < components(); ++k) {
      if (barostat_.controls[k]) barostat_.strain_rate[k] *= factor;
    }
  }

  TESSERA_HOST_DEVICE void set_pressure_target() {
    Barostat& b = barostat_;
    b.hydrostatic = 0;
    for (int k = 0; k < components(); ++k) {
      if (k < 3 && !b.controls[k]) continue;
      b.target[k] = state_.ramp.between(b.start[k], b.stop[k], step_);
      if (k < 3) b.hydrostatic += b.target[k] / controlled_axes();
    }
    if (!b.deviatoric) return;

    if (b.reference_interval > 0 && (step_ - state_.ramp.begin_step) % b.reference_interval == 0) {
      b.reference_volume = box_.volume();
      b.inverse_reference = box_.inverse_cell;
    }
    double stress[6];
    for (int k = 0; k < 6; ++k) {
      stress[k] = b.reference_volume * (b.target[k] - (k < 3 ? b.hydrostatic : 0));
    }
    transform(b.inverse_reference, stress, b.reference_stress);
  }

  TESSERA_HOST_DEVICE void measure_pressure(const Tensor<double>& kinetic) {
    const double volume = box_.volume();
    const double unit = state_.energy_to_pressure / volume;
    const double tail = state_.tail_pressure / volume;
    const bool flat = box_.dimension == 2;
    const Tensor<double>& w = state_.virial;
    const Tensor<double> p = (kinetic + w + Tensor<double>{tail, tail, tail, 0, 0, 0}) * unit;

    Vec3d diagonal{p.xx, p.yy, flat ? 0 : p.zz};
    if (barostat_.isotropic) {
      const double moving = state_.degrees_of_freedom > 0 ? kinetic.trace() : 0;
      const double scalar =
          ((moving + w.xx + w.yy + (flat ? 0 : w.zz)) / box_.dimension + tail) * unit;
      diagonal = {scalar, scalar, scalar};
    }
    const bool* coupled = barostat_.coupled;
    const Vec3d weights{coupled[0] ? 1.0 : 0.0, coupled[1] ? 1.0 : 0.0, coupled[2] ? 1.0 : 0.0};
    double* current = barostat_.current;
    for (int k = 0; k < 3; ++k) {
      current[k] = coupled[k] ? dot(weights, diagonal) / norm_sq(weights) : diagonal[k];
    }
    if (barostat_.tilts) {
      current[3] = flat ? 0 : p.yz;
      current[4] = flat ? 0 : p.xz;
      current[5] = p.xy;
    }
    for (int k = 0; k < components(); ++k) {
      if (!std::isfinite(current[k])) failure = HaltCause::non_finite_pressure;
    }
  }

  TESSERA_HOST_DEVICE void kick_box(const Tensor<double>& mass_velocity_sq) {
    Barostat& b = barostat_;
    const Tensor<double> kinetic = mass_velocity_sq * state_.kinetic_to_energy;
    measure_pressure(kinetic);

    const double per_freedom =
        b.mtk && controlled_axes() > 0 ? 1 / (controlled_axes() * state_.atom_count) : 0;
    const double mtk_energy =
        b.isotropic ? state_.degrees_of_freedom * state_.boltzmann * thermostat_.current
                    : (b.controls[0] ? kinetic.xx : 0) + (b.controls[1] ? kinetic.yy : 0) +
                          (b.controls[2] ? kinetic.zz : 0);
    double deviatoric[6] = {};
    if (b.deviatoric) transform(box_.cell, b.reference_stress, deviatoric);

    b.mtk_rate = 0;
    for (int k = 0; k < components(); ++k) {
      if (!b.controls[k]) continue;
      const double work =
          (b.current[k] - (k < 3 ? b.hydrostatic : 0)) * box_.volume() - deviatoric[k];
      const double force =
          work / state_.energy_to_pressure + (k < 3 ? mtk_energy * per_freedom : 0);
      b.strain_rate[k] =
          (b.strain_rate[k] + force / b.mass[k] * state_.step.dt / 2) * b.drag_factor;
      if (k < 3) b.mtk_rate += b.strain_rate[k] * per_freedom;
    }
  }

  // A quarter step of the tilts, which the CPU takes with the box lengths held.
  TESSERA_HOST_DEVICE void tilt(Triangular& h) const {
    if (!barostat_.tilts) return;
    const double* rate = barostat_.strain_rate;
    const double span = state_.step.dt / 4;
    const auto advance = [&](double& value, int component, double time, double growth,
                             double push) {
      if (!barostat_.controls[component]) return;
      const double half = std::exp(time / 2 * growth);
      value = (value * half + time * push) * half;
    };
    advance(h.xz, 4, span / 2, rate[0], rate[5] * h.yz + rate[4] * h.zz);
    advance(h.yz, 3, span, rate[1], rate[3] * h.zz);
    advance(h.xy, 5, span, rate[0], rate[5] * h.yy);
    advance(h.xz, 4, span / 2, rate[0], rate[5] * h.yz + rate[4] * h.zz);
  }

  // Half a step.
  TESSERA_HOST_DEVICE BoxMap move_box() {
    constexpr double max_tilt = 1.5;
    Barostat& b = barostat_;
    const double span = state_.step.dt / 2;
    for (int k = 0; k < 6; ++k) b.strain[k] += span * b.strain_rate[k];

    Vec3d growth{1, 1, 1};
    Vec3d lo = box_.lo;
    for (int axis = 0; axis < 3; ++axis) {
      if (!b.controls[axis]) continue;
      growth.set(axis, std::exp(span * b.strain_rate[axis]));
      lo.set(axis, b.fixed_point[axis] + (lo[axis] - b.fixed_point[axis]) * growth[axis]);
    }
    Triangular h = box_.cell;
    tilt(h);
    if (b.tilt_follows[0]) h.yz *= growth.z;
    if (b.tilt_follows[1]) h.xz *= growth.z;
    if (b.tilt_follows[2]) h.xy *= growth.y;
    tilt(h);
    if (std::fabs(h.yz) > max_tilt * h.yy ||
        max(std::fabs(h.xz), std::fabs(h.xy)) > max_tilt * h.xx) {
      failure = max(failure, HaltCause::box_tilted_too_far);
    }
    h = {h.xx * growth.x, h.yy * growth.y, h.zz * growth.z, h.xy, h.xz, h.yz};

    const BoxMap map{box_.lo, lo, h * box_.inverse_cell};
    box_ = Box::make(lo, h, box_.periodic, box_.dimension);
    return map;
  }

  NoseHooverState& state_;
  Thermostat& thermostat_;
  Barostat& barostat_;
  Box& box_;
  std::int64_t step_;
};

}  // namespace tessera
