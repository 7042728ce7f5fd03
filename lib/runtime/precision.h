#pragma once

#include <array>
#include <string>

#include "lib/runtime/buffer.h"

namespace tessera {

enum class Precision { mixed, full_double };

// Calls `function` with a zero of the type in which forces are computed.
template <class Function>
decltype(auto) with_real(Precision precision, Function&& function) {
  return precision == Precision::mixed ? function(float{}) : function(double{});
}

// A value for each precision, for what is too costly to make again whenever the precision changes.
template <class T>
struct PerPrecision {
  std::array<T, 2> values;

  T& operator[](Precision precision) { return values[static_cast<int>(precision)]; }
  const T& operator[](Precision precision) const { return values[static_cast<int>(precision)]; }
};

// An array of Element<float> or of Element<double>, as the system's precision decides. When that
// changes, the array must be reserved and filled again.
template <template <class> class Element>
class RealBuffer {
 public:
  RealBuffer(Device& device, const std::string& name, const Precision& precision)
      : bytes_(device, name), precision_(precision) {}

  void reserve(std::size_t count) { bytes_.reserve(count * element_bytes()); }
  void grow(Stream& stream, std::size_t count) { bytes_.grow(stream, count * element_bytes()); }

  template <class Real>
  Element<Real>* data() const {
    return reinterpret_cast<Element<Real>*>(bytes_.data());
  }

 private:
  std::size_t element_bytes() const {
    return precision_ == Precision::mixed ? sizeof(Element<float>) : sizeof(Element<double>);
  }

  Buffer<std::byte> bytes_;
  const Precision& precision_;
};

}  // namespace tessera
