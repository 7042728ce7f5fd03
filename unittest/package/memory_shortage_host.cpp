#include <cstdlib>

#include "unittest/package/memory_shortage.h"

namespace tessera::test {

std::shared_ptr<void> cause_memory_shortage() {
  setenv("TESSERA_HOST_MEMORY_BYTES", "4000000", 1);
  return {nullptr, [](void*) { unsetenv("TESSERA_HOST_MEMORY_BYTES"); }};
}

}  // namespace tessera::test
