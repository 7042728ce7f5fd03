#pragma once

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "lib/runtime/device.h"
#include "lib/runtime/stream.h"

namespace tessera {

// Owns an array in device memory. Its name shows in the memory report and when memory runs out.
template <class T>
class Buffer {
 public:
  Buffer(Device& device, std::string name, std::size_t count = 0)
      : device_(device), name_(std::move(name)) {
    reserve(count);
  }
  ~Buffer() { release(); }
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;

  // Growing discards the contents. A buffer that regrows is likely to go on, so it gets extra room.
  void reserve(std::size_t count) {
    if (count <= capacity_) return;
    if (capacity_ > 0) count += count / 16;
    release();
    data_ = static_cast<T*>(device_.allocate(name_, count * sizeof(T)));
    capacity_ = count;
  }

  // Keeps the contents. Blocks if it has to move them.
  void grow(Stream& stream, std::size_t count) {
    if (count <= capacity_) return;
    Buffer larger(device_, name_, capacity_ > 0 ? count + count / 16 : count);
    stream.copy_and_wait(larger.data_, data_, capacity_ * sizeof(T));
    swap(larger);
  }

  // Both must have the same name, since the device counts bytes by name.
  void swap(Buffer& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(capacity_, other.capacity_);
  }

  void release() noexcept {
    if (data_ != nullptr) device_.release(name_, data_, capacity_ * sizeof(T));
    data_ = nullptr;
    capacity_ = 0;
  }

  T* data() const { return data_; }
  std::size_t capacity() const { return capacity_; }

  void zero(Stream& stream, std::size_t count) { stream.zero(data_, count * sizeof(T)); }

  // These block, so they are for set-up; a step moves data through a PinnedBuffer.
  void upload(Stream& stream, const T* values, std::size_t count) {
    reserve(count);
    stream.copy_and_wait(data_, values, count * sizeof(T));
  }
  void upload(Stream& stream, const std::vector<T>& values) {
    upload(stream, values.data(), values.size());
  }
  // Like upload(), without its wait.
  void send(Stream& stream, const std::vector<T>& values) {
    reserve(values.size());
    stream.send(data_, values.data(), values.size() * sizeof(T));
  }
  std::vector<T> download(Stream& stream, std::size_t count) const {
    std::vector<T> values(count);
    stream.copy_and_wait(values.data(), data_, count * sizeof(T));
    return values;
  }

 private:
  Device& device_;
  std::string name_;
  T* data_ = nullptr;
  std::size_t capacity_ = 0;
};

// Owns host memory that the device copies to and from without blocking. Kernels may also access it.
template <class T>
class PinnedBuffer {
 public:
  explicit PinnedBuffer(Device& device, std::size_t count = 0) : device_(device) { reserve(count); }
  ~PinnedBuffer() { device_.release_pinned(data_); }
  PinnedBuffer(const PinnedBuffer&) = delete;
  PinnedBuffer& operator=(const PinnedBuffer&) = delete;

  void reserve(std::size_t count) {
    if (count <= capacity_) return;
    if (capacity_ > 0) count += count / 16;
    device_.release_pinned(std::exchange(data_, nullptr));
    capacity_ = 0;
    data_ = static_cast<T*>(device_.allocate_pinned(count * sizeof(T)));
    capacity_ = count;
  }

  T* data() const { return data_; }
  T& operator[](std::size_t index) const { return data_[index]; }

  void copy_from(Stream& stream, const T* device_values, std::size_t count) {
    reserve(count);
    stream.copy(data_, device_values, count * sizeof(T));
  }

 private:
  Device& device_;
  T* data_ = nullptr;
  std::size_t capacity_ = 0;
};

}  // namespace tessera
