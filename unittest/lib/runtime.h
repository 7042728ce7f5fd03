#pragma once

#include "lib/runtime/buffer.h"

namespace tessera::test {

// A device with one stream and its interrupt flag.
struct Runtime {
  Runtime() : device(0), interrupt(device, "halt", 1), stream(device, interrupt.data()) {
    interrupt.upload(stream, {0});
  }

  Device device;
  Buffer<int> interrupt;
  Stream stream;
};

}  // namespace tessera::test
