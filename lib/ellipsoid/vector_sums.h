#pragma once

#include "lib/runtime/kernel.h"

namespace tessera {

// A view of one vector for each atom, to which many threads add. Doubles have no vector atomic, and
// the L2 cache pays by the sector, so they get a plane for each axis, where atoms share sectors.
template <class Real>
class VectorSums {
 public:
  static constexpr bool in_planes = std::is_same_v<Real, double>;

  VectorSums(Vec4<Real>* memory, int count) : vectors_(memory), count_(count) {}

  TESSERA_DEVICE void clear(int atom) const {
    if constexpr (in_planes) {
      *part(atom, 0) = *part(atom, 1) = *part(atom, 2) = 0;
    } else {
      vectors_[atom] = {};
    }
  }

  TESSERA_DEVICE void add(int atom, Vec3<Real> value) const {
    if constexpr (in_planes) {
      atomic_add(part(atom, 0), value.x);
      atomic_add(part(atom, 1), value.y);
      atomic_add(part(atom, 2), value.z);
    } else {
      atomic_add(vectors_ + atom, value);
    }
  }

  TESSERA_DEVICE Vec3<Real> of(int atom) const {
    if constexpr (in_planes) return {*part(atom, 0), *part(atom, 1), *part(atom, 2)};
    const Vec4<Real> whole = vectors_[atom];
    return whole.xyz;
  }

 private:
  TESSERA_DEVICE Real* part(int atom, int axis) const {
    return reinterpret_cast<Real*>(vectors_) + axis * count_ + atom;
  }

  Vec4<Real>* vectors_;
  std::size_t count_;
};

}  // namespace tessera
