#pragma once

#include <algorithm>

#include "fix.h"
#include "src/lammps/atom_quantity.h"

namespace tessera {

// A per-atom output of a fix, or nothing unless the device keeps those. Columns count from 1.
inline std::optional<AtomQuantity> quantity_of(LAMMPS_NS::Fix& fix, int column) {
  AtomQuantity quantity{{AtomValue::Kind::in_rows, std::max(column - 1, 0)}};
  quantity.value.row_length = std::max(fix.size_peratom_cols, 1);
  quantity.rows = dynamic_cast<DeviceAtomValues*>(&fix);
  return quantity.rows != nullptr ? std::optional(quantity) : std::nullopt;
}

}  // namespace tessera
