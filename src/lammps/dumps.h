// What a LAMMPS dump reads, and its write() in two halves.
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

// Whether it can write in halves, on one rank.
bool is_buffered_text(const LAMMPS_NS::Dump& dump);
// The header waits in the file's buffer, so that a run that is killed leaves whole frames.
void write_all_but_rows(LAMMPS_NS::Dump& dump);
// Needs only the dump's own buffer, so any thread may call it. Returns an error text, or nothing.
std::string write_rows(LAMMPS_NS::Dump* dump);

}  // namespace tessera
