#include "lib/runtime/device.h"

#include <cstdlib>
#include <cstring>

#include "lib/runtime/error.h"
#include "lib/runtime/host/backend.h"

namespace tessera {
namespace {

void* allocate_poisoned(std::size_t bytes) {
  void* memory = nullptr;
  if (posix_memalign(&memory, 256, bytes) != 0) return nullptr;
  return std::memset(memory, poison_byte, bytes);
}

}  // namespace

void Device::Backend::forbid_while_capturing(const char* action) const {
  if (capture != nullptr) throw Error(std::string("a graph capture tried to ") + action);
}

// Lets the tests show a rank several devices: each letter names one.
std::vector<DeviceIdentity> Device::visible() {
  const char* letters = std::getenv("TESSERA_HOST_DEVICES");
  std::vector<DeviceIdentity> identities;
  for (const char letter : std::string(letters != nullptr ? letters : "a")) {
    identities.push_back({letter});
  }
  return identities;
}

Device::Device(int index)
    : index_(index),
      properties_{"host back end (no GPU; for tests only)", 2, 2048, std::size_t{1} << 34},
      backend_(std::make_unique<Backend>()) {}

Device::~Device() = default;

void Device::activate() const {}

void* Device::try_allocate(std::size_t bytes) {
  backend_->forbid_while_capturing("allocate");
  const char* limit = std::getenv("TESSERA_HOST_MEMORY_BYTES");
  if (limit != nullptr && bytes_in_use() + bytes > std::stoull(limit)) return nullptr;
  return allocate_poisoned(bytes);
}

void Device::free(void* memory) noexcept {
  backend_->finish_all_streams();
  std::free(memory);
}

void* Device::allocate_pinned(std::size_t bytes) {
  backend_->forbid_while_capturing("allocate");
  count_blocking_call();
  ++generation_;
  void* memory = allocate_poisoned(bytes);
  if (memory == nullptr) throw Error("out of host memory");
  return memory;
}

void Device::release_pinned(void* memory) noexcept {
  if (memory != nullptr) free(memory);
}

}  // namespace tessera
