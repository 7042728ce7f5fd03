// The rows of the table of fields that only some atom styles have. They stand apart from fields.h,
// which every kernel includes.
#pragma once

#include "lib/atoms/fields.h"

namespace tessera {
namespace field {

inline constexpr AtomField<double> radius{19, "spheres", everywhere};
inline constexpr AtomField<Vec3d> angular_velocity{20, "spheres", sorted | migrated};
// The moment, and its length.
inline constexpr AtomField<Vec4<double>> dipole{21, "dipoles", sorted | migrated};

// Of SPH and of many-body and energy-conserving DPD.
inline constexpr AtomField<double> density{22, "fluid state", sorted | migrated};
inline constexpr AtomField<double> density_rate{23, "fluid state", sorted | migrated};
// SPH's internal energy, or DPD's temperature.
inline constexpr AtomField<double> thermal_state{24, "fluid state", sorted | migrated};
inline constexpr AtomField<double> heating{25, "fluid state", sorted | migrated};
inline constexpr AtomField<double> heat_capacity{26, "fluid state", sorted | migrated};
// What an integrator keeps in LAMMPS's vest and vest_temp.
inline constexpr AtomField<Vec3d> estimated_velocity{27, "fluid state", sorted | migrated};
inline constexpr AtomField<double> estimated_temperature{28, "fluid state", sorted | migrated};

}  // namespace field

inline constexpr FieldSet fluid_fields{
    field::density,       field::density_rate,       field::thermal_state,        field::heating,
    field::heat_capacity, field::estimated_velocity, field::estimated_temperature};

// What an atom style adds to a point's state. The store keeps those that the style has.
inline constexpr FieldSet particle_fields =
    rotor_fields | fluid_fields | FieldSet{field::radius, field::angular_velocity, field::dipole};
// No kernel changes these, so they are always current on the host.
inline constexpr FieldSet fixed_particle_fields{field::shape, field::radius, field::heat_capacity};
// Like the force, these start each evaluation at zero, and both the host and the device add to
// them.
inline constexpr FieldSet summed_particle_fields{field::torque, field::density_rate,
                                                 field::heating};
// All that an evaluation on the device may change, besides the force.
inline constexpr FieldSet evaluated_particle_fields =
    summed_particle_fields | FieldSet{field::density};

}  // namespace tessera
