#pragma once

#include "lib/neighbor/atom_list.h"

namespace tessera {

// The pairs of grains that may touch before the next rebuild: those within the sum of their own
// radii and the skin. It is one flat array with each pair from both sides, and an atom's entries
// are consecutive, so a large grain costs only its own entries. GrainTerm owns and rebuilds it.
class ContactList {
 public:
  struct alignas(8) Entry {
    int atom;
    Neighbor other;
  };

  struct View {
    const Entry* entries;
    const int* count;
    const int* starts;  // of each atom's entries, and then their end
  };

  explicit ContactList(System& system);

  // Blocks.
  void reserve();
  // Two grains may stick together across a gap of up to `adhesion` times the cube root of the
  // smaller radius.
  void rebuild(Stream& stream, const Exclusions& exclusions, double adhesion);

  int capacity() const { return capacity_; }
  View view() const { return {entries_.data(), count_.data(), rows_.starts()}; }

 private:
  System& system_;
  int capacity_ = 0;
  Buffer<Entry> entries_;
  Buffer<int> count_;  // past the capacity after an overflow
  Buckets rows_;
  Buffer<Vec4<double>> spheres_;  // of the slots, grown by half the skin and half the gap
};

}  // namespace tessera
