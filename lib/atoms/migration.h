#pragma once

#include <vector>

#include "lib/atoms/atom_store.h"
#include "lib/atoms/interrupt.h"
#include "lib/atoms/ranges.h"
#include "lib/atoms/region.h"

namespace tessera {

// The atoms that leave a rank, from the highest host index down, and their migrated fields.
struct Leavers {
  std::vector<int> hosts;
  AtomRecords records;
};

struct Move {
  int from;
  int to;
};

// The net moves when each hole, from the highest down, is filled with the last of `count` items.
std::vector<Move> fill_holes(std::vector<int> holes, int count);

// The device's half of Comm::exchange(): removes from the store the atoms that have left the
// subdomain, and adds those that have entered it. The host carries their records between ranks.
class Migration {
 public:
  static constexpr int gone = -1;

  Migration(Device& device, AtomStore& atoms);

  // Finds the atoms more than `slack` (less round-off) outside the subdomain, including those that
  // only need wrapping. Blocks.
  Leavers find_leavers(Stream& stream, const Region& subdomain, double slack, const Ranges& ranges,
                       Interrupt* interrupt);

  // In its place, for atoms that the host has picked. Blocks.
  void choose_leavers(Stream& stream, const std::vector<int>& hosts);

  // Removes the atoms that either has last given, and appends the arrivals with their `specials`.
  // Host indices change as in fill_holes(). A rebuild must follow. Blocks.
  void apply(Stream& stream, const std::vector<std::uint32_t>& arrivals,
             const SpecialLists& specials);

  int count() const { return count_; }  // of migrations so far
  // Of the last migration: how many atoms stayed, and each old atom's new host index or `gone`.
  int stayers() const { return stayers_; }
  const int* renumbering() const { return renumbering_.data(); }

 private:
  enum class Order { host, store };
  void make_room();
  void close_holes(Stream& stream, const int* holes, Order order);
  void merge_specials(Stream& stream, const SpecialLists& arriving);

  AtomStore& atoms_;
  int count_ = 0;
  int stayers_ = 0;
  int leavers_ = 0;
  int capacity_ = 0;
  Buffer<int> counter_, renumbering_, moves_;
  PinnedBuffer<int> leaving_hosts_, leaving_atoms_;
  Buffer<SpecialPartner> spare_partners_;
};

}  // namespace tessera
