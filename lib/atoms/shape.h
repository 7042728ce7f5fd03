#pragma once

#include "lib/atoms/box.h"

namespace tessera {

// A static LAMMPS region of a simple style, for the kernels of walls and of fixes with a `region`
// keyword. A value-initialized shape holds all of space.
struct Shape {
  enum class Kind : int { everywhere, block, prism, sphere, cylinder, half_space };

  Kind kind;
  bool inverted;  // the region is all that lies outside the solid
  int axis;       // of a cylinder
  Vec3d lo, hi;   // opposite corners; of a cylinder, only the ends along its axis
  Vec3d centre;   // or a point on a cylinder's axis, or on a half space's plane
  Vec3d normal;   // into a half space
  double radius;
  Triangular inverse_edges;  // of a prism

  // The surface belongs to the solid.
  TESSERA_HOST_DEVICE bool contains(Vec3d point) const { return in_solid(point) != inverted; }

  // Calls touch(distance, direction) for each face closer than `reach` to a point of the region.
  // The direction is the unit vector from the face to the point. Not for an inverted prism.
  template <class Touch>
  TESSERA_HOST_DEVICE void for_each_contact(Vec3d point, double reach, Touch touch) const {
    const int faces = inverted ? 1 : face_count();
    for (int face = 0; face < faces; ++face) {
      const Contact contact = inverted ? from_outside(point) : from_inside(point, face);
      if (contact.distance < reach) touch(contact.distance, contact.direction);
    }
  }

 private:
  struct Contact {
    double distance;
    Vec3d direction;
  };

  static TESSERA_HOST_DEVICE bool between(Vec3d point, Vec3d low, Vec3d high) {
    return point.x >= low.x && point.x <= high.x && point.y >= low.y && point.y <= high.y &&
           point.z >= low.z && point.z <= high.z;
  }

  // From a sphere's centre or a cylinder's axis.
  TESSERA_HOST_DEVICE Vec3d radial(Vec3d point) const {
    Vec3d offset = point - centre;
    if (kind == Kind::cylinder) offset.set(axis, 0);
    return offset;
  }

  TESSERA_HOST_DEVICE bool in_solid(Vec3d point) const {
    if (kind == Kind::everywhere) return true;
    if (kind == Kind::block) return between(point, lo, hi);
    if (kind == Kind::prism) return between(inverse_edges * (point - lo), {}, {1, 1, 1});
    if (kind == Kind::half_space) return dot(point - centre, normal) >= 0;
    return std::sqrt(norm_sq(radial(point))) <= radius &&
           (kind == Kind::sphere || (point[axis] >= lo[axis] && point[axis] <= hi[axis]));
  }

  TESSERA_HOST_DEVICE int face_count() const {
    if (kind == Kind::block || kind == Kind::prism) return 6;
    return kind == Kind::cylinder ? 3 : 1;
  }

  // Flat faces come in pairs, the lower first. A round face is the last.
  TESSERA_HOST_DEVICE Contact from_inside(Vec3d point, int face) const {
    if (kind == Kind::half_space) return {dot(point - centre, normal), normal};
    if (kind == Kind::sphere || (kind == Kind::cylinder && face == 2)) {
      const Vec3d offset = radial(point);
      const double length = std::sqrt(norm_sq(offset));
      // The very middle is pushed nowhere, and LAMMPS gives it no energy either.
      if (length == 0) return {HUGE_VAL, {}};
      return {radius - length, offset * (-1 / length)};
    }
    const int across = kind == Kind::cylinder ? axis : face / 2;
    Vec3d inward{};
    inward.set(across, 1);
    if (kind == Kind::prism) {
      // A row of the inverse, scaled first so that an infinite edge does not underflow.
      inward = inverse_edges.transpose_times(inward) * (1 / inverse_edges.diagonal()[across]);
      inward = inward * (1 / std::sqrt(norm_sq(inward)));
    }
    if (face % 2 == 0) return {dot(point - lo, inward), inward};
    return {dot(hi - point, inward), -inward};
  }

  // The contact with the nearest point of the solid.
  TESSERA_HOST_DEVICE Contact from_outside(Vec3d point) const {
    if (kind == Kind::half_space) return {dot(centre - point, normal), -normal};
    Vec3d gap = point - max(lo, min(point, hi));
    if (kind != Kind::block) {
      const double past_end = gap[axis];
      const Vec3d offset = radial(point);
      const double length = std::sqrt(norm_sq(offset));
      gap = offset * (length > radius ? (length - radius) / length : 0);
      if (kind == Kind::cylinder) gap.set(axis, past_end);
    }
    const double distance = std::sqrt(norm_sq(gap));
    return {distance, gap * (1 / distance)};
  }
};

}  // namespace tessera
