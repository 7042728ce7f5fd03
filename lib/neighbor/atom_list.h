#pragma once

#include <cstdint>

#include "lib/atoms/system.h"
#include "lib/neighbor/exclusions.h"
#include "lib/runtime/kernel_traits.h"

namespace tessera {

// A slot, and the kind of its pair in the top two bits.
struct Neighbor {
  static constexpr int slot_bits = 30;
  std::uint32_t bits;

  static TESSERA_HOST_DEVICE Neighbor of(int slot, PairKind kind) {
    return {static_cast<std::uint32_t>(slot) | static_cast<std::uint32_t>(kind) << slot_bits};
  }
  TESSERA_HOST_DEVICE int slot() const { return static_cast<int>(bits % (1U << slot_bits)); }
  TESSERA_HOST_DEVICE PairKind kind() const { return static_cast<PairKind>(bits >> slot_bits); }
};

// Entries that are read or written in one access. An atom pads its last batch with its own slot.
struct alignas(16) NeighborBatch {
  static constexpr int size = 4;
  Neighbor entry[size];

  // Shifts in an entry and drops the first. With no indexing, the batch stays in registers.
  TESSERA_HOST_DEVICE NeighborBatch followed_by(Neighbor last) const {
    return {{entry[1], entry[2], entry[3], last}};
  }
};

// What the builder reads of a slot. The position is from the centre of the box.
struct alignas(16) RoughSlot {
  // Where a large atom is put, so that leaving it out costs the search nothing.
  static constexpr float nowhere = 1e18F;

  Vec3f position;
  int id;
};

// A full neighbour list for short cutoffs, which a pair term owns and rebuilds. Each atom has 1 to
// 32 lanes of a warp, and each warp a block of rows with one batch of entries a lane, so that a
// warp reads a row in one access.
class AtomList {
 public:
  struct View {
    NeighborBatch* batches;
    int* counts;
    int* near_ghosts;  // for each 32 atoms, whether any of their lists may hold a ghost
    int rows;
    int lane_bits;  // log2 of the lanes an atom

    TESSERA_HOST_DEVICE int lanes() const { return 1 << lane_bits; }
    TESSERA_HOST_DEVICE int capacity() const { return (rows << lane_bits) * NeighborBatch::size; }

    // The batch in the first row for one thread of a kernel that gives each atom its lanes.
    TESSERA_HOST_DEVICE NeighborBatch* column(std::int64_t thread) const {
      const auto at = static_cast<std::uint64_t>(thread);
      return batches + at / warp_size * rows * warp_size + at % warp_size;
    }
    TESSERA_HOST_DEVICE NeighborBatch& batch(int atom, int index) const {
      return column(std::int64_t{atom}
                    << lane_bits)[(index >> lane_bits) * warp_size + (index & (lanes() - 1))];
    }
    TESSERA_HOST_DEVICE Neighbor& entry(int atom, int index) const {
      return batch(atom, index / NeighborBatch::size).entry[index % NeighborBatch::size];
    }
  };

  explicit AtomList(System& system);

  // `lanes` is a power of two up to 32, or 0 to choose. Each atom gets room for at least `entries`
  // neighbours. Blocks.
  void reserve(double cutoff, int lanes = 0, int entries = 0);
  void rebuild(Stream& stream, const Exclusions& exclusions);

  double cutoff() const { return cutoff_; }
  View view() const {
    return {batches_.data(), counts_.data(), near_ghosts_.data(), rows_, lane_bits_};
  }

 private:
  int rough_count() const;

  System& system_;
  double cutoff_ = 0;
  int rows_ = 0;
  int lane_bits_ = 0;
  bool in_teams_ = false;
  Buffer<NeighborBatch> batches_;
  Buffer<int> counts_, near_ghosts_;
  Buffer<int> longest_;
  Buffer<RoughSlot> rough_;
};

}  // namespace tessera
