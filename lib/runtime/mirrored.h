#pragma once

#include <string>
#include <vector>

#include "lib/runtime/buffer.h"
#include "lib/runtime/copies.h"

namespace tessera {

// Owns one value on the device and a pinned copy of it. The copy is as old as the last upload(), or
// the last time that a HostCopier ran to_host().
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

// Brings small results to the host with one kernel. It owns an interrupt flag that is never raised,
// so the host gets them during an interrupt too.
class HostCopier {
 public:
  explicit HostCopier(Stream& stream) : never_interrupted_(stream.device(), "step status", 1) {
    never_interrupted_.zero(stream, 1);
  }

  void copy(Stream& stream, const std::vector<Copy>& copies) const {
    stream.with_interrupt_flag(never_interrupted_.data(), [&] { copy_together(stream, copies); });
  }

 private:
  Buffer<int> never_interrupted_;
};

}  // namespace tessera
