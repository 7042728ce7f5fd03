// Runs one script on the CPU and on the device, and compares the two after every command that
// computes forces. A `run 0` goes in front of the first, to compare at equal coordinates. The
// device runs it in both step modes and on both list layouts.
#pragma once

#include "unittest/runs/run_case.h"

namespace tessera::test {

class WholeRun : public DeviceTest, public testing::WithParamInterface<RunParameters> {};

}  // namespace tessera::test
