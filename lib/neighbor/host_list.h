#pragma once

#include <cstdint>
#include <vector>

#include "lib/neighbor/atom_list.h"

namespace tessera {

// A full LAMMPS neighbour list, packed for upload. Entries index `slots`, which holds LAMMPS's
// owned atoms and then its ghosts.
struct PackedList {
  struct alignas(32) Slot {
    Vec3d position;  // at present, however old the list is
    int id;
  };
  struct alignas(16) Row {
    std::int64_t first;
    int count;
  };

  std::vector<Slot> slots;
  std::vector<Row> rows;  // one for each owned atom
  std::vector<Neighbor> entries;
};

// Supports `neigh no`: holds the device's copy of a list that LAMMPS has built, and unpacks it into
// the pair term's AtomList at each rebuild.
class HostList {
 public:
  explicit HostList(System& system);

  // Blocks.
  void upload(const PackedList& packed);
  int longest_row() const { return longest_row_; }

  // Follows a rebuild of the slots, with a full shell, at the uploaded positions. `list` must have
  // room for the longest row. Pairs that are further apart than the cutoff and the skin drop out,
  // and so do excluded type pairs: LAMMPS may list those that a hybrid gives to `none`.
  void unpack(Stream& stream, double cutoff, const Exclusions& exclusions,
              const AtomList& list) const;

 private:
  System& system_;
  Buffer<PackedList::Slot> slots_;
  Buffer<PackedList::Row> rows_;
  Buffer<Neighbor> entries_;
  int longest_row_ = 0;
};

}  // namespace tessera
