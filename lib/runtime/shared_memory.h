#pragma once

#include <array>
#include <cstddef>
#include <string>

#include "lib/runtime/device.h"

namespace tessera {

using SharedHandle = std::array<std::byte, 64>;

// Owns device memory that another rank on the same GPU can read, given its handle (CUDA IPC).
class ExportedMemory {
 public:
  ExportedMemory(Device& device, std::string name, std::size_t bytes);
  ~ExportedMemory();
  ExportedMemory(const ExportedMemory&) = delete;
  ExportedMemory& operator=(const ExportedMemory&) = delete;

  std::byte* data() const { return data_; }
  std::size_t bytes() const { return bytes_; }
  const SharedHandle& handle() const { return handle_; }

 private:
  Device& device_;
  std::string name_;
  std::size_t bytes_;
  std::byte* data_ = nullptr;
  SharedHandle handle_{};
};

// Maps another rank's ExportedMemory into this process, for Transfer to copy from.
class ImportedMemory {
 public:
  ImportedMemory(Device& device, const SharedHandle& handle);
  ~ImportedMemory();
  ImportedMemory(const ImportedMemory&) = delete;
  ImportedMemory& operator=(const ImportedMemory&) = delete;

  const std::byte* data() const { return data_; }
  const SharedHandle& handle() const { return handle_; }

 private:
  Device& device_;
  SharedHandle handle_;
  std::byte* data_ = nullptr;
};

}  // namespace tessera
