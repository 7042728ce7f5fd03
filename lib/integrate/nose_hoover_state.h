// The Nose-Hoover thermostat and barostat of fix nvt, npt and nph (Shinoda, Shiga and Mikami,
// 2004). Six-vectors are in Voigt order: xx, yy, zz, yz, xz, xy.
#pragma once

#include "atoms/box.h"
#include "integrate/step_action.h"
#include "observe/kinetic_sum.h"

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
  double start, stop, frequency;
  double target;
  double current;
  Chain chain;
};

struct Barostat {
  bool enabled;
  bool isotropic;  // follows the scalar pressure
  bool tilts;
  bool deviatoric;
  bool mtk;
  bool flips;
  bool controls[6];
  bool coupled[3];         // the axes that see their mean pressure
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
  int group;
  bool turns;  // the group's ellipsoids
  KineticGroups temperature;
  int dilate_group;  // 0 for all atoms
  TimeStep step;
  Ramp ramp;
  double atom_count;
  double degrees_of_freedom;
  double boltzmann;
  double kinetic_to_energy;   // LAMMPS's mvv2e
  double energy_to_pressure;  // LAMMPS's nktv2p
  double tail_pressure;       // times the squared volume
  Tensor<double> virial;      // of the last forces
  Thermostat thermostat;
  Barostat barostat;
};

}  // namespace tessera
