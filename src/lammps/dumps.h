// What a LAMMPS dump reads.
#pragma once

#include <string>
#include <vector>

#include "dump.h"

namespace tessera {

// Whether no threshold, region or variable has a say in what it writes.
bool writes_unconditionally(const LAMMPS_NS::Dump& dump);
bool refreshes_compute(const LAMMPS_NS::Dump& dump);
// Empty unless the user names them.
std::vector<std::string> columns_of(const LAMMPS_NS::Dump& dump);

}  // namespace tessera
