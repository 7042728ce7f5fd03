// The Nose-Hoover thermostat and barostat of fix nvt, npt and nph (Shinoda, Shiga and Mikami,
// 2004). Six-vectors are in Voigt order: xx, yy, zz, yz, xz, xy.
#pragma once

#include "lib/actions/step_action.h"
#include "lib/observe/pressure_gauge.h"

namespace tessera {

struct Chain {
  static constexpr int max_length = 16;

  int length;
  int substeps;
  double drag_factor;
  double position[max_length];
  double velocity[max_length + 1];  // zero past the end
  double acceleration[max_length];
  double mass[max_length];
};

struct Thermostat {
  bool enabled;
  bool keeps_masses;  // rather than its frequency, when the target changes
  double start, stop, frequency;
  double target;
  double kinetic_target;  // twice the energy, with the degrees of freedom at the start of the step
  double current;
  Chain chain;
};

struct Barostat {
  bool enabled;
  bool tilts;
  bool deviatoric;
  bool mtk;
  bool flips;
  bool controls[6];
  bool tilt_follows[3];    // yz, xz, xy: scaled with the box, rather than controlled
  int reference_interval;  // steps between resets of the reference cell; 0 for never
  Vec3d fixed_point;
  double start[6], stop[6], mass[6];
  double drag_factor;

  double target[6], current[6];
  double hydrostatic;
  double strain[6], strain_rate[6];
  double reference_volume;
  Triangular inverse_reference;
  double reference_stress[6];
  double mtk_rate;
  Chain chain;
};

struct NoseHooverState {
  TimeStep step;
  Ramp ramp;
  double atom_count;
  double degrees_of_freedom;
  double boltzmann;
  PressureGauge gauge;
  Tensor<double> virial;    // of the last forces
  double potential_energy;  // likewise, but only under a Hugoniot
  Thermostat thermostat;
  Barostat barostat;
};

// What the barostat does to a velocity in half a step.
struct BoxCoupling {
  Vec3d scale;
  Vec3d shear;  // yz, xz, xy

  TESSERA_HOST_DEVICE Vec3d operator()(Vec3d velocity) const {
    const Vec3d v = velocity * scale;
    return Vec3d{v.x - (v.y * shear.z + v.z * shear.y), v.y - v.z * shear.x, v.z} * scale;
  }
};

// What the thermostat and the barostat do to the atoms in the first half of a step.
struct NoseHooverMotion {
  double thermostat_scale;
  BoxCoupling coupling;
  BoxMap before_drift, after_drift;
};

// The scalar results of a first half. They replace the state and the box when the atoms move.
struct NoseHooverFirstHalf {
  NoseHooverState state;
  NoseHooverMotion motion;
  Box old_box, new_box;
  InterruptCause failure;
};

}  // namespace tessera
