#pragma once

#include "src/core/atoms/access.h"

namespace tessera {

// The access of a CPU class that needs no ghosts, and changes only these fields.
inline Access changing(FieldSet fields) { return Access::of_owned_atoms() | Access{{}, fields}; }

}  // namespace tessera
