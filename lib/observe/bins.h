// Ways of sorting atoms into bins.
#pragma once

#include "lib/atoms/atom_store.h"

namespace tessera {

inline constexpr int no_bin = -1;

// Equal intervals of one number.
struct Intervals {
  int count = 1;
  double start = 0;
  double inverse_width = 0;
  // Whether a value out of range is left out, rather than put in the nearest interval.
  bool drops_below = false;
  bool drops_above = false;
};

// Numbers the bins by type, then by distance from a centre, then by each layer in turn.
struct Bins {
  struct Layer {
    int axis = 0;
    Intervals intervals;
  };

  int group = ~0;
  int other_group = ~0;  // an atom must be in both
  int types = 1;         // 1 to take all types together
  Intervals shells;
  Vec3d centre{};
  Vec3i radial_axes{};  // 1 for those along which the distance is taken
  bool nearest_image = false;
  Layer layers[3];
  bool fractional = false;  // the layers' coordinates

  int count() const {
    return types * shells.count * layers[0].intervals.count * layers[1].intervals.count *
           layers[2].intervals.count;
  }

  TESSERA_HOST_DEVICE int find(const AtomStore::View& atoms, int atom) const {
    const Box& box = *atoms.box;
    const Vec3d period = box.cell.diagonal();
    const Vec3d at = wrapped(atoms.position[atom], box.lo, period, box.periodic);
    Vec3d arm = at - centre;
    if (nearest_image) arm = wrapped(arm, period * -0.5, period, box.periodic);
    const Vec3d across =
        fractional ? wrapped(box.fractional(atoms.position[atom]), {}, {1, 1, 1}, box.periodic)
                   : at;

    int bin = types > 1 ? atoms.type[atom] : 0;
    if ((atoms.groups[atom] & group) == 0 || (atoms.groups[atom] & other_group) == 0) bin = no_bin;
    bin = refine(bin, shells, std::sqrt(norm_sq(arm * radial_axes.as<double>())));
    for (const Layer& layer : layers) {
      bin = refine(bin, layer.intervals, across[layer.axis]);
    }
    return bin;
  }

 private:
  // Subdivides bin `index` by `intervals`, and returns the part that holds `value`.
  static TESSERA_HOST_DEVICE int refine(int index, const Intervals& intervals, double value) {
    const double place = std::floor((value - intervals.start) * intervals.inverse_width);
    if (index == no_bin || (intervals.drops_below && place < 0) ||
        (intervals.drops_above && place >= intervals.count)) {
      return no_bin;
    }
    return index * intervals.count + static_cast<int>(clamp(place, 0.0, intervals.count - 1.0));
  }

  // The CPU wraps each coordinate by itself, also in a tilted box.
  static TESSERA_HOST_DEVICE Vec3d wrapped(Vec3d at, Vec3d lo, Vec3d period, Vec3i periodic) {
    for (int axis = 0; axis < 3; ++axis) {
      const double periods = std::floor((at[axis] - lo[axis]) / period[axis]);
      if (periodic[axis] != 0) at.set(axis, at[axis] - periods * period[axis]);
    }
    return at;
  }
};

// The equal parts of the present box in which temp/profile bins atoms, numbered along x first.
struct BoxGrid {
  int group;
  Vec3i parts;
  bool triclinic;

  int count() const { return parts.x * parts.y * parts.z; }

  // This rounds as the CPU does, since the planes of a lattice often lie between two bins.
  TESSERA_HOST_DEVICE int find(const AtomStore::View& atoms, int atom) const {
    if ((atoms.groups[atom] & group) == 0) return no_bin;
    const Box& box = *atoms.box;
    const Vec3d at = triclinic ? box.fractional(atoms.position[atom]) : atoms.position[atom];
    int bin = 0;
    for (int axis = 2; axis >= 0; --axis) {
      if (parts[axis] == 1) continue;
      const double lo = triclinic ? 0 : box.lo[axis];
      const double length = triclinic ? 1 : box.cell.diagonal()[axis];
      double value = at[axis];
      if (box.periodic[axis] != 0 && value < lo) value += length;
      if (box.periodic[axis] != 0 && value >= lo + length) value -= length;
      const double place = (value - lo) * (parts[axis] / length);
      bin =
          bin * parts[axis] + static_cast<int>(std::fmin(std::fmax(place, 0.0), parts[axis] - 1.0));
    }
    return bin;
  }
};

}  // namespace tessera
