#pragma once

#include <memory>

namespace tessera::test {

// Until the result is dropped, a simulation has room to start on the device, but none for half a
// million atoms.
std::shared_ptr<void> cause_memory_shortage();

}  // namespace tessera::test
