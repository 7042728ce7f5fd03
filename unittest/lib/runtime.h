#pragma once

#include "runtime/buffer.h"

namespace tessera::test {

// A device with one stream and its halt flag.
struct Runtime {
  Runtime() : device(0), halt(device, "halt", 1), stream(device, halt.data()) {
    halt.upload(stream, {0});
  }

  Device device;
  Buffer<int> halt;
  Stream stream;
};

}  // namespace tessera::test
