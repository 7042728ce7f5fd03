#pragma once

#include "lib/neighbor/atom_list.h"
#include "lib/neighbor/size_classes.h"

namespace tessera {

// The pairs of one slot mostly follow each other.
struct alignas(8) SlotPair {
  int first;
  Neighbor second;
};

// A flat list of a pair term's pairs with a large atom, each once and out to its own cutoff. The
// first of a pair is a large slot, and the second an owned atom of any size.
class LargePairs {
 public:
  struct View {
    SlotPair* pairs;
    int* count;
    int capacity;
  };

  struct Counts {
    int slots;
    int pairs;
    double needed;  // the pairs again, without wrapping around
  };

  LargePairs(System& system, const SizeClasses& classes);

  // Blocks.
  void reserve();
  void rebuild(Stream& stream, const Exclusions& exclusions);

  View view() const;

 private:
  System& system_;
  Buffer<double> cutoffs_, longest_cutoffs_;
  Buffer<int> large_slots_;
  Buffer<SlotPair> pairs_;
  Buffer<Counts> counts_;
};

}  // namespace tessera
