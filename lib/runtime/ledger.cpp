// The part of Device that both back ends share.
#include "lib/runtime/device.h"
#include "lib/runtime/error.h"

namespace tessera {

void* Device::allocate(const std::string& name, std::size_t bytes) {
  count_blocking_call();
  void* memory = try_allocate(bytes);
  if (memory == nullptr) {
    throw Error("out of device memory: buffer '" + name + "' needs " + std::to_string(bytes) +
                " bytes, with " + std::to_string(bytes_in_use()) +
                " already held. Use a smaller system, cutoff or mesh, or a GPU with more free "
                "memory");
  }
  bytes_by_buffer_[name] += bytes;
  ++generation_;
  return memory;
}

void Device::release(const std::string& name, void* memory, std::size_t bytes) noexcept {
  count_blocking_call();
  free(memory);
  const auto entry = bytes_by_buffer_.find(name);
  entry->second -= bytes;
  if (entry->second == 0) bytes_by_buffer_.erase(entry);
  ++generation_;
}

std::size_t Device::bytes_in_use() const {
  std::size_t total = 0;
  for (const auto& [name, bytes] : bytes_by_buffer_) total += bytes;
  return total;
}

}  // namespace tessera
