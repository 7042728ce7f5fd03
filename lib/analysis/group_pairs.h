#pragma once

#include <functional>

#include "lib/analysis/neighborhood.h"

namespace tessera {

struct GroupPair {
  int atom;   // its host index
  int other;  // likewise; remote atoms follow the owned ones
  int other_type;
  std::uint16_t bonds_apart;   // 1 to 3 for a pair that special_bonds weights, and otherwise 0
  std::uint16_t listed_twice;  // since each atom is in both groups
  Vec3d offset;                // of the other atom
};

// For compute group/group: finds the pairs between two groups, and hands them to the host in
// batches of bounded size.
class GroupPairs {
 public:
  enum class Molecules { any, different, same };
  struct Groups {
    int first, second;
    Molecules molecules;

    // Both are for an atom of the first group.
    TESSERA_HOST_DEVICE bool joins(const AtomStore::View& atoms, int atom, int other) const {
      if ((atoms.groups[other] & second) == 0) return false;
      const bool same = atoms.molecule[other] == atoms.molecule[atom];
      return molecules != (same ? Molecules::different : Molecules::same);
    }
    TESSERA_HOST_DEVICE bool lists_twice(const AtomStore::View& atoms, int atom, int other) const {
      return (atoms.groups[atom] & second) != 0 && (atoms.groups[other] & first) != 0;
    }
  };
  using Visit = std::function<void(const GroupPair* pairs, int count)>;

  explicit GroupPairs(System& system)
      : system_(system),
        count_(system.device, "analysis", 1),
        found_(system.device, "analysis"),
        on_host_(system.device) {}

  // Blocks.
  void find(const NeighborView& near, Groups groups, const Visit& visit);

 private:
  System& system_;
  Buffer<int> count_;
  Buffer<GroupPair> found_;
  PinnedBuffer<GroupPair> on_host_;
};

}  // namespace tessera
