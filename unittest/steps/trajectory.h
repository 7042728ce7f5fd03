// Runs one script on the CPU and on the device, resident and offloaded, and compares all that it
// puts out. Unlike WholeRun it adds no output of its own, which would bring the atoms to the host.
#pragma once

#include "unittest/runs/run_case.h"
#include "unittest/support/systems.h"
#include "unittest/support/transcript.h"

namespace tessera::test {

class Trajectory : public DeviceTest, public testing::WithParamInterface<RunParameters> {};

// Relative to each column's largest value.
inline constexpr Tolerance kDoubleTolerance{1e-8, 1e-8};

// 144 atoms.
inline std::string small_melt() { return melt(4, 3, 3); }

inline const char* const kTwoGroups = "group odd id 1:1000:2\ngroup even subtract all odd\n";

// Rebuilds on the same steps as the CPU, for whatever depends on when atoms are wrapped.
inline const char* const kFixedSchedule = "neigh_modify every 4 delay 0 check no\n";

}  // namespace tessera::test
