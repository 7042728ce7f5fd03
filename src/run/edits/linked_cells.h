#pragma once

#include <vector>

#include "lib/atoms/box.h"

namespace tessera {

// Atoms in cells on the host, for trial moves that take out and put in one atom at a time.
class LinkedCells {
 public:
  // Leaves the cells empty. They are at least `cutoff` wide, and few enough for so many atoms.
  void reset(const Box& box, double cutoff, int atoms);

  // Wraps the position into the box.
  void add(int atom, Vec3d position);
  void remove(int atom);
  // Also after remove().
  Vec3d position(int atom) const { return links_[atom].position; }

  // Calls visit(other, squared distance) for each atom and image within the cutoff of an atom that
  // is in the cells, its own images among them.
  template <class Visit>
  void for_each_neighbor(int atom, Visit visit) const {
    const Vec3d point = position(atom);
    const Vec3i centre = cell_of(point);
    const Vec3i first = centre - reach_;
    const Vec3i last = centre + reach_;
    for (int z = first.z; z <= last.z; ++z) {
      for (int y = first.y; y <= last.y; ++y) {
        for (int x = first.x; x <= last.x; ++x) {
          const Vec3i shift{periods(x, cells_.x), periods(y, cells_.y), periods(z, cells_.z)};
          if (!(shift * box_.periodic == shift)) continue;
          const int itself = shift == Vec3i{} ? atom : none;
          const Vec3d from = point - box_.translation(shift);
          int other = heads_[index_of(Vec3i{x, y, z} - shift * cells_)];
          for (; other != none; other = links_[other].next) {
            const double distance_sq = norm_sq(links_[other].position - from);
            if (distance_sq < cutoff_sq_ && other != itself) visit(other, distance_sq);
          }
        }
      }
    }
  }

 private:
  static constexpr int none = -1;

  struct Link {
    Vec3d position;
    int next;
  };

  static int periods(int cell, int cells) {
    if (cell >= 0) return cell < cells ? 0 : cell / cells;
    return (cell + 1) / cells - 1;
  }
  // The outermost cells reach on beyond an open face.
  Vec3i cell_of(Vec3d position) const;
  int index_of(Vec3i cell) const { return (cell.z * cells_.y + cell.y) * cells_.x + cell.x; }

  Box box_{};
  double cutoff_sq_ = 0;
  Vec3i cells_{}, reach_{};
  std::vector<int> heads_;
  std::vector<Link> links_;
};

}  // namespace tessera
