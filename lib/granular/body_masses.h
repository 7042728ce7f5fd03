#pragma once

#include "lib/atoms/fields.h"

namespace tessera::field {

// The mass of a grain's rigid body, which then damps its contacts; zero if it is in none.
inline constexpr AtomField<double> body_mass{30, "spheres", migrated};

}  // namespace tessera::field
