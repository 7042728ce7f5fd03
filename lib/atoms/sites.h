// A site is an owned atom or a ghost. Sites [0, owned) are the atom store's; the ghosts follow.
// Each of the two ranges is sorted by cell.
#pragma once

#include <cstdint>

#include "atoms/atom_store.h"
#include "atoms/cell_grid.h"
#include "atoms/halt.h"
#include "runtime/sort.h"

namespace tessera {

// Which periodic images exist as ghosts. A half shell holds one of each two opposite images, which
// is all that a list with each pair once needs.
enum class Shell { none, half, full };

struct alignas(16) Ghost {
  int source;
  Vec3i shift;
};

struct alignas(8) SiteInfo {
  int type;
  int source;  // the atom that receives this site's force
};

struct Ranges {
  double cutoff = 0;
  double skin = 0;
  // Whether an atom more than a box length outside a periodic box is an error.
  bool forbid_runaways = true;

  TESSERA_HOST_DEVICE double reach() const { return cutoff + skin; }
  bool operator==(const Ranges& b) const {
    return cutoff == b.cutoff && skin == b.skin && forbid_runaways == b.forbid_runaways;
  }
};

// Written on the device by a rebuild.
struct SiteState {
  Box box;
  CellGrid grid;
  int ghosts;  // past the capacity after an overflow
  // Since the rebuild, at any time: the largest displacement (the bits of a float).
  int largest_displacement;
  // At the last refresh: 1 over the least factor by which the change of the box has scaled any
  // distance.
  float box_shrinkage;
};

TESSERA_HOST_DEVICE bool in_half_shell(const GridShape& shape, Vec3i shift) {
  const Vec3i along = shape.to_grid_axes(shift);
  return (along.z != 0 ? along.z : (along.y != 0 ? along.y : along.x)) > 0;
}

class Sites {
 public:
  struct View {
    int owned;
    SiteState* state;
    Vec3d* reference;  // positions at the rebuild
    SiteInfo* info;
    int* id;
    Ghost* ghosts;
    // The first owned site of each cell, then the first ghost site of each cell, then the end.
    int* cell_start;
    const std::uint32_t* keys;
  };

  explicit Sites(Device& device);

  // Sizes the grid and the buffers, also after an overflow. Blocks.
  void reserve(Stream& stream, const AtomStore& atoms, const Ranges& ranges, Shell shell,
               double density);
  // Wraps the atoms into the box, finds their ghosts, and sorts both.
  void rebuild(Stream& stream, const AtomStore& atoms, Halt* halt);

  const Ranges& ranges() const { return ranges_; }
  Shell shell() const { return shell_; }
  int capacity() const { return owned_ + ghost_capacity_; }
  View view() const;

 private:
  Ranges ranges_;
  Shell shell_ = Shell::none;
  GridShape shape_{};
  int owned_ = 0;
  int ghost_capacity_ = 0;
  Buffer<SiteState> state_;
  Buffer<Vec3d> reference_;
  Buffer<SiteInfo> info_;
  Buffer<int> id_;
  Buffer<Ghost> ghosts_, unsorted_ghosts_;
  Buffer<int> cell_start_;
  Buffer<int> new_index_, new_host_index_;
  PairSorter sorter_;
};

}  // namespace tessera
