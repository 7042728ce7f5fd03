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

}  // namespace field

// What an atom style adds to a point's state. The store keeps those that the style has.
inline constexpr FieldSet particle_fields =
    rotor_fields | FieldSet{field::radius, field::angular_velocity, field::dipole};
// No kernel changes these, so they are always current on the host.
inline constexpr FieldSet fixed_particle_fields{field::shape, field::radius};

}  // namespace tessera
