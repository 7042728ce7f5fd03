#pragma once

#include <vector>

#include "lib/atoms/system.h"

namespace tessera {

// r x f about the centroid of the atoms that interact, which is not symmetric. In LAMMPS's order.
struct CentroidVirial {
  Tensor<double> upper;
  Vec3d lower;  // yx, zx, zy

  static TESSERA_HOST_DEVICE CentroidVirial of(const Tensor<double>& symmetric) {
    return {symmetric, {symmetric.xy, symmetric.xz, symmetric.yz}};
  }
  TESSERA_HOST_DEVICE void operator+=(const CentroidVirial& other) {
    upper += other.upper;
    lower += other.lower;
  }
};

// The base of the force terms whose centroid virials are not their plain per-atom ones. It owns
// them, in host order. A term tallies them only for a request that has `centroid_virial`.
class CentroidTallies {
 public:
  // Call before any such request. Blocks.
  void expect_centroid_virials() {
    expected_ = true;
    reserve_centroid_virials();
  }
  const CentroidVirial* centroid_virials() const { return centroid_virials_.data(); }

  // Adds the owned atoms' to LAMMPS's rows of nine. Blocks.
  void add_centroid_virials_to(double** rows) const {
    for (const auto& [upper, lower] :
         centroid_virials_.download(owner_.stream, owner_.atoms.count())) {
      double* to = *rows++;
      for (const double part :
           {upper.xx, upper.yy, upper.zz, upper.xy, upper.xz, upper.yz, lower.x, lower.y, lower.z})
        *to++ += part;
    }
  }

 protected:
  explicit CentroidTallies(System& system)
      : owner_(system), centroid_virials_(system.device, "per-atom tallies") {}
  ~CentroidTallies() = default;

  // For the term's reserve().
  void reserve_centroid_virials() {
    if (expected_) centroid_virials_.reserve(owner_.atoms.with_remotes());
  }
  CentroidVirial* cleared_centroid_virials(Stream& stream) {
    centroid_virials_.zero(stream, owner_.atoms.with_remotes());
    return centroid_virials_.data();
  }

 private:
  System& owner_;
  Buffer<CentroidVirial> centroid_virials_;
  bool expected_ = false;
};

}  // namespace tessera
