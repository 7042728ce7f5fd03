#pragma once

#include <string>
#include <vector>

#include "runtime/buffer.h"
#include "runtime/copies.h"

namespace tessera {

// One value on the device, and the host's last sight of it.
template <class T>
class Mirrored {
 public:
  Mirrored(Device& device, const std::string& name) : device_(device, name, 1), host_(device, 1) {
    host_[0] = {};
  }

  T* data() const { return device_.data(); }
  const T& host() const { return host_[0]; }

  // Blocks.
  void upload(Stream& stream, const T& value) {
    stream.synchronize();
    host_[0] = value;
    stream.copy_and_wait(data(), host_.data(), sizeof(T));
  }
  Copy to_host() const { return {data(), host_.data(), sizeof(T)}; }

 private:
  Buffer<T> device_;
  PinnedBuffer<T> host_;
};

// Makes many small copies with one kernel, which runs during a halt too.
class Publisher {
 public:
  explicit Publisher(Stream& stream) : never_halted_(stream.device(), "step status", 1) {
    never_halted_.zero(stream, 1);
  }

  void publish(Stream& stream, const std::vector<Copy>& copies) const {
    stream.with_halt_flag(never_halted_.data(), [&] { copy_together(stream, copies); });
  }

 private:
  Buffer<int> never_halted_;
};

}  // namespace tessera
