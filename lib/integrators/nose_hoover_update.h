#pragma once

#include "lib/integrators/nose_hoover_state.h"
#include "lib/runtime/kernel.h"

namespace tessera {

// Advances a chain by half of `dt`. Returns the factor for the velocities that it acts on.
TESSERA_HOST_DEVICE double advance_chain(Chain& chain, double twice_kinetic, double target,
                                         double kt, double dt) {
  const double h = dt / chain.substeps;
  const auto accelerate = [&](int k) {
    const double excess =
        k == 0 ? twice_kinetic - target : chain.mass[k - 1] * square(chain.velocity[k - 1]) - kt;
    chain.acceleration[k] = k > 0 || chain.mass[0] > 0 ? excess / chain.mass[k] : 0;
  };
  const auto kick = [&](int k, double decay, double drag) {
    chain.velocity[k] = (chain.velocity[k] * decay + chain.acceleration[k] * h / 4) * drag * decay;
  };
  // A link's damping is the same on the way down the chain and back.
  double damping[Chain::max_length];

  double total = 1;
  accelerate(0);
  for (int substep = 0; substep < chain.substeps; ++substep) {
    for (int k = chain.length - 1; k >= 0; --k) {
      damping[k] = k + 1 < chain.length ? std::exp(-h / 8 * chain.velocity[k + 1]) : 1;
      kick(k, damping[k], chain.drag_factor);
    }
    const double scale = std::exp(-h / 2 * chain.velocity[0]);
    total *= scale;
    twice_kinetic *= scale * scale;
    for (int k = 0; k < chain.length; ++k) chain.position[k] += h / 2 * chain.velocity[k];
    for (int k = 0; k < chain.length; ++k) {
      accelerate(k);
      kick(k, damping[k], 1);
    }
  }
  return total;
}

// Advances the chains and the box with the CPU's operator splitting, so that trajectories agree.
// All lanes of one warp call the public functions. Lane 0 does the work, except that lane 1
// advances the barostat's chain beside it.
class NoseHooverUpdate {
 public:
  // `work` is in shared memory, and has the present state and box. Unless `gauged` is null, the
  // pressure takes its kinetic part from there.
  TESSERA_DEVICE NoseHooverUpdate(Thread thread, NoseHooverFirstHalf& work, KineticReading* gauged)
      : thread_(thread),
        work_(work),
        state_(work.state),
        thermostat_(work.state.thermostat),
        barostat_(work.state.barostat),
        box_(work.new_box),
        gauged_(gauged) {
    if (leads()) work.failure = InterruptCause::none;
  }

  TESSERA_DEVICE bool leads() const { return thread_.lane() == 0; }

  // Completes `work`.
  TESSERA_DEVICE void first_half(KineticReading reading, std::int64_t step) {
    const double last_target = thermostat_.target;
    thread_.sync_warp();
    if (leads() && thermostat_.enabled) {
      thermostat_.target = state_.ramp.between(thermostat_.start, thermostat_.stop, step);
      thermostat_.kinetic_target =
          state_.degrees_of_freedom * state_.boltzmann * thermostat_.target;
    }
    const double scale = advance_chains(last_target);
    if (leads()) {
      work_.motion.thermostat_scale = scale;
      if (gauged_ != nullptr) gauged_->inside += reading.inside * (square(scale) - 1);
      reading.inside = reading.inside * square(scale);
      if (barostat_.enabled) advance_box(reading, step);
    }
    thread_.sync_warp();
  }

  // Returns the thermostat's factor.
  TESSERA_DEVICE double second_half(const KineticReading& reading) {
    if (leads()) {
      state_.degrees_of_freedom = reading.freedoms;
      thermostat_.current = reading.temperature(state_.boltzmann / state_.gauge.kinetic_to_energy);
      if (barostat_.enabled) kick_box(reading);
    }
    thread_.sync_warp();
    return advance_chains(thermostat_.target);
  }

 private:
  // m s m^T for a symmetric s.
  static TESSERA_DEVICE void transform(const Triangular& m, const double* s, double* result) {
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

  TESSERA_DEVICE int components() const { return barostat_.tilts ? 6 : 3; }
  TESSERA_DEVICE int controlled_axes() const {
    return int{barostat_.controls[0]} + int{barostat_.controls[1]} + int{barostat_.controls[2]};
  }

  // Returns the thermostat's factor. Both chains share one call, so their lanes do not diverge.
  TESSERA_DEVICE double advance_chains(double barostat_temperature) {
    Chain* chain = nullptr;
    double twice_kinetic = 0;
    double target = 0;
    double kt = state_.boltzmann * barostat_temperature;
    if (leads() && thermostat_.enabled) {
      chain = &thermostat_.chain;
      kt = state_.boltzmann * thermostat_.target;
      const double mass = kt / square(thermostat_.frequency);
      for (int k = 0; k < chain->length && !thermostat_.keeps_masses; ++k) {
        chain->mass[k] = (k == 0 ? state_.degrees_of_freedom : 1) * mass;
      }
      twice_kinetic = state_.degrees_of_freedom * state_.boltzmann * thermostat_.current;
      target = thermostat_.kinetic_target;
    } else if (thread_.lane() == 1 && barostat_.enabled && barostat_.chain.length > 0) {
      chain = &barostat_.chain;
      for (int k = 0; k < components(); ++k) {
        if (!barostat_.controls[k]) continue;
        twice_kinetic += barostat_.mass[k] * square(barostat_.strain_rate[k]);
        target = state_.gauge.isotropic ? kt : target + kt;
      }
    }
    thread_.sync_warp();
    double factor = 1;
    if (chain != nullptr) {
      factor = advance_chain(*chain, twice_kinetic, target, kt, state_.step.dt);
      if (leads()) thermostat_.current *= factor * factor;
      for (int k = 0; !leads() && k < components(); ++k) {
        if (barostat_.controls[k]) barostat_.strain_rate[k] *= factor;
      }
    }
    thread_.sync_warp();
    return thread_.shuffle(factor, 0);
  }

  TESSERA_DEVICE void advance_box(const KineticReading& reading, std::int64_t step) {
    set_pressure_target(step);
    kick_box(reading);
    const double dt = state_.step.dt;
    const double* rate = barostat_.strain_rate;
    Vec3d scale{};
    Vec3d growth{};
    for (int axis = 0; axis < 3; ++axis) {
      scale.set(axis, std::exp(-dt / 4 * (rate[axis] + barostat_.mtk_rate)));
      growth.set(axis, std::exp(barostat_.controls[axis] ? dt / 2 * rate[axis] : 0));
    }
    NoseHooverMotion& motion = work_.motion;
    motion.coupling = {scale, Vec3d{rate[3], rate[4], rate[5]} * (barostat_.tilts ? dt / 2 : 0)};
    work_.old_box = box_;
    motion.before_drift = move_box(growth);
    motion.after_drift = move_box(growth);
  }

  TESSERA_DEVICE void set_pressure_target(std::int64_t step) {
    Barostat& b = barostat_;
    b.hydrostatic = 0;
    for (int k = 0; k < components(); ++k) {
      if (k < 3 && !b.controls[k]) continue;
      b.target[k] = state_.ramp.between(b.start[k], b.stop[k], step);
      if (k < 3) b.hydrostatic += b.target[k];
    }
    b.hydrostatic /= max(controlled_axes(), 1);
    if (!b.deviatoric) return;

    if (b.reference_interval > 0 && (step - state_.ramp.begin_step) % b.reference_interval == 0) {
      b.reference_volume = box_.volume();
      b.inverse_reference = box_.inverse_cell;
    }
    double stress[6];
    for (int k = 0; k < 6; ++k) {
      stress[k] = b.reference_volume * (b.target[k] - (k < 3 ? b.hydrostatic : 0));
    }
    transform(b.inverse_reference, stress, b.reference_stress);
  }

  TESSERA_DEVICE void measure_pressure(const KineticReading& reading) {
    const Tensor<double> p = state_.gauge.read(box_, reading, state_.virial);
    const double values[] = {p.xx, p.yy, p.zz, p.yz, p.xz, p.xy};
#pragma unroll
    for (int k = 0; k < 6; ++k) {
      if (k >= components()) break;
      barostat_.current[k] = values[k];
      if (!std::isfinite(values[k])) work_.failure = InterruptCause::non_finite_pressure;
    }
  }

  TESSERA_DEVICE void kick_box(const KineticReading& reading) {
    Barostat& b = barostat_;
    const PressureGauge& gauge = state_.gauge;
    const Tensor<double> kinetic = reading.total() * gauge.kinetic_to_energy;
    measure_pressure(gauged_ != nullptr ? KineticReading(*gauged_) : KineticReading(reading));

    const double per_freedom =
        b.mtk && controlled_axes() > 0 ? 1 / (controlled_axes() * state_.atom_count) : 0;
    const double mtk_energy =
        gauge.isotropic ? state_.degrees_of_freedom * state_.boltzmann * thermostat_.current
                        : (b.controls[0] ? kinetic.xx : 0) + (b.controls[1] ? kinetic.yy : 0) +
                              (b.controls[2] ? kinetic.zz : 0);
    double deviatoric[6] = {};
    if (b.deviatoric) transform(box_.cell, b.reference_stress, deviatoric);

    b.mtk_rate = 0;
    for (int k = 0; k < components(); ++k) {
      if (!b.controls[k]) continue;
      const double work =
          (b.current[k] - (k < 3 ? b.hydrostatic : 0)) * box_.volume() - deviatoric[k];
      const double force = work / gauge.energy_to_pressure + (k < 3 ? mtk_energy * per_freedom : 0);
      b.strain_rate[k] =
          (b.strain_rate[k] + force / b.mass[k] * state_.step.dt / 2) * b.drag_factor;
      if (k < 3) b.mtk_rate += b.strain_rate[k] * per_freedom;
    }
  }

  // A quarter step of the tilts, which the CPU takes with the box lengths held.
  TESSERA_DEVICE void tilt(Triangular& h) const {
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

  // Half a step, in which the axes grow by these factors.
  TESSERA_DEVICE BoxMap move_box(Vec3d growth) {
    constexpr double max_tilt = 1.5;
    Barostat& b = barostat_;
    const double span = state_.step.dt / 2;
    for (int k = 0; k < 6; ++k) b.strain[k] += span * b.strain_rate[k];

    Vec3d lo = box_.lo;
    for (int axis = 0; axis < 3; ++axis) {
      if (!b.controls[axis]) continue;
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
      work_.failure = max(work_.failure, InterruptCause::box_tilted_too_far);
    }
    h = {h.xx * growth.x, h.yy * growth.y, h.zz * growth.z, h.xy, h.xz, h.yz};
    return reshape(box_, lo, h);
  }

  Thread thread_;
  NoseHooverFirstHalf& work_;
  NoseHooverState& state_;
  Thermostat& thermostat_;
  Barostat& barostat_;
  Box& box_;
  KineticReading* gauged_;
};

}  // namespace tessera
