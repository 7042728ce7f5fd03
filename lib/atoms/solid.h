#pragma once

#include "lib/atoms/box.h"

namespace tessera {

// A product that is never fused with a sum. Lattice atoms lie exactly on the faces of regions,
// where the last bit decides, and the CPU rounds each product.
TESSERA_HOST_DEVICE double rounded_product(double a, double b) {
#ifdef __CUDA_ARCH__
  return __dmul_rn(a, b);
#else
  return a * b;
#endif
}

TESSERA_HOST_DEVICE Vec3d rounded_product(Vec3d a, Vec3d b) {
  return {rounded_product(a.x, b.x), rounded_product(a.y, b.y), rounded_product(a.z, b.z)};
}

TESSERA_HOST_DEVICE double rounded_dot(Vec3d a, Vec3d b) {
  const Vec3d terms = rounded_product(a, b);
  return terms.x + terms.y + terms.z;
}

// A LAMMPS region of a simple style, at rest. A value-initialized one holds all of space.
struct Solid {
  enum class Kind : int {
    everywhere,
    block,
    prism,
    half_space,
    sphere,
    cylinder,
    cone,
    ellipsoid,
    parts  // only in a Shape
  };

  Kind kind;
  bool inverted;  // the region is all that lies outside the solid
  int axis;       // of a cylinder or a cone
  Vec3d lo, hi;   // opposite corners; of a cylinder or a cone, only the ends along its axis
  Vec3d centre;   // or a point on the axis, or on a half space's plane
  Vec3d normal;   // into a half space
  double radius;  // at a cone's lower end
  double flare;   // what a cone's radius gains towards the upper end
  // An ellipsoid holds the offsets whose squared length, with these weights, is at most the bound.
  Vec3d weights;
  double bound;
  Triangular inverse_edges;  // of a prism

  // The surface belongs to the solid, and so not to an inverted region.
  TESSERA_HOST_DEVICE bool contains(Vec3d point) const { return encloses(point) != inverted; }

  // From a sphere's centre, or from the axis.
  TESSERA_HOST_DEVICE Vec3d radial(Vec3d point) const {
    Vec3d offset = point - centre;
    if (kind != Kind::sphere) offset.set(axis, 0);
    return offset;
  }

 private:
  static TESSERA_HOST_DEVICE bool between(Vec3d point, Vec3d low, Vec3d high) {
    return point.x >= low.x && point.x <= high.x && point.y >= low.y && point.y <= high.y &&
           point.z >= low.z && point.z <= high.z;
  }

  TESSERA_HOST_DEVICE bool encloses(Vec3d point) const {
    if (kind == Kind::everywhere) return true;
    if (kind == Kind::block) return between(point, lo, hi);
    if (kind == Kind::prism) {
      const Triangular& m = inverse_edges;
      const Vec3d offset = point - lo;
      return between(
          {rounded_dot({m.xx, m.xy, m.xz}, offset),
           rounded_product(m.yy, offset.y) + rounded_product(m.yz, offset.z), m.zz * offset.z},
          {}, {1, 1, 1});
    }
    if (kind == Kind::half_space) return rounded_dot(point - centre, normal) >= 0;
    if (kind == Kind::ellipsoid) {
      const Vec3d offset = weights * (point - centre);
      return rounded_dot(offset, offset) <= bound;
    }
    const Vec3d offset = radial(point);
    const double length = std::sqrt(rounded_dot(offset, offset));
    if (kind == Kind::sphere) return length <= radius;
    const double height = point[axis];
    if (!(height >= lo[axis] && height <= hi[axis])) return false;
    if (kind == Kind::cylinder) return length <= radius;
    return length <= radius + (height - lo[axis]) * flare / (hi[axis] - lo[axis]);
  }
};

}  // namespace tessera
