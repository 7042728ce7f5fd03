// All the numbers that a script put out, as a user sees them: thermo output, dumps, and the files
// of fixes.
#pragma once

#include <string>

#include "unittest/support/snapshot.h"

namespace tessera::test {

// Commands for thermo output of global values every 10 steps, with any further columns.
std::string thermo_output(const std::string& columns = "");

// The same, and a dump of the atoms every 50 steps, with any further columns.
std::string full_output(const std::string& thermo_columns = "",
                        const std::string& dump_columns = "");

// Empties the folder output/. Call it before a script writes there.
void start_transcript();

// One quantity for each column of the thermo output and of the files in output/, scaled by the
// column's largest value.
Snapshot read_transcript(const Simulation& simulation);

}  // namespace tessera::test
