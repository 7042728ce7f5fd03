// Takes the atoms that have left this rank's subdomain out of the store, and puts in those that
// have entered it. The host carries them between ranks.

#pragma once

#include <vector>

#include "atoms/atom_store.h"
#include "atoms/halt.h"
#include "atoms/ranges.h"
#include "atoms/region.h"

namespace tessera {

struct Motion {
  Vec3d position;
  Vec3d velocity;
  Vec3d force;
  Vec3i image;
  Rotor rotor;  // if the store has any
};

struct Leaver {
  int host;
  int atom;
  Motion motion;
};

struct Arrival {
  AtomProperties properties;
  Motion motion;
};

struct Move {
  int from;
  int to;
};

// What it comes to if, from the highest hole down, the last of `count` items moves into each.
std::vector<Move> fill_holes(std::vector<int> holes, int count);

class Migration {
 public:
  static constexpr int gone = -1;

  Migration(Device& device, AtomStore& atoms);

  // From the highest host index down. They are the atoms more than `slack` outside, less round-off,
  // and include those that only need wrapping. Blocks.
  std::vector<Leaver> find_leavers(Stream& stream, const Region& subdomain, double slack,
                                   const Ranges& ranges, Halt* halt);

  // Host indices change as in fill_holes(), and the arrivals come last. `specials` are theirs. A
  // rebuild must follow. Blocks.
  void apply(Stream& stream, const std::vector<Leaver>& leavers,
             const std::vector<Arrival>& arrivals, const SpecialLists& specials);

  int count() const { return count_; }
  // Of the last one: how many atoms stayed, and the new host index of each old one, or `gone`.
  int stayers() const { return stayers_; }
  const int* renumbering() const { return renumbering_.data(); }

 private:
  void renumber(Stream& stream, const std::vector<int>& leavers, const std::vector<Move>& moves);
  void merge_specials(Stream& stream, const SpecialLists& arriving);

  AtomStore& atoms_;
  int count_ = 0;
  int stayers_ = 0;
  Buffer<int> counter_, renumbering_;
  Buffer<Leaver> leavers_;
  Buffer<Arrival> arrivals_;
  Buffer<Move> moves_;
  Buffer<SpecialPartner> spare_partners_;
};

}  // namespace tessera
