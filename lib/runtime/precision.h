#pragma once

#include <string>
#include <type_traits>

#include "runtime/buffer.h"

namespace tessera {

enum class Precision { mixed, full_double };

// Calls `function` with a zero of the type in which forces are computed.
template <class Function>
decltype(auto) with_real(Precision precision, Function&& function) {
  return precision == Precision::mixed ? function(float{}) : function(double{});
}

// An array of Element<float> or of Element<double>, as the precision decides.
template <template <class> class Element>
class RealBuffer {
 public:
  RealBuffer(Device& device, const std::string& name, Precision precision)
      : bytes_(device, name),
        element_bytes_(precision == Precision::mixed ? sizeof(Element<float>)
                                                     : sizeof(Element<double>)) {}

  void reserve(std::size_t count) { bytes_.reserve(count * element_bytes_); }
  void grow(Stream& stream, std::size_t count) { bytes_.grow(stream, count * element_bytes_); }

  template <class Real>
  Element<Real>* data() const {
    return reinterpret_cast<Element<Real>*>(bytes_.data());
  }

 private:
  Buffer<std::byte> bytes_;
  std::size_t element_bytes_;
};

}  // namespace tessera
