#pragma once

#include "lib/neighbor/tile_list.h"

namespace tessera {

// A copy of a tile list without the slots of one atom type, with which TIP4P skips the hydrogens in
// its van der Waals pass. It keeps the clusters, the pieces and the order of the slots, so it is
// pruned like the whole list and can never overflow.
class ThinnedTiles {
 public:
  explicit ThinnedTiles(System& system);

  // Call each after the same function of the whole list.
  void reserve(const TileList& whole);
  void rebuild(Stream& stream, const TileList& whole, int dropped_type);

  TileList::View view(const TileList& whole) const {
    return {work_.data(), slots_.data(), masks_.data(), tile_gap_.data(), whole.view().cutoff};
  }

 private:
  System& system_;
  Buffer<TileWork> work_;
  Buffer<int> slots_;
  Buffer<std::uint32_t> masks_;
  Buffer<float> tile_gap_;
};

}  // namespace tessera
