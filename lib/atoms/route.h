#pragma once

#include "lib/ranks/transfer.h"
#include "lib/runtime/sort.h"

namespace tessera {

// Like LAMMPS's send and receive lists: which owned atoms go to each rank, and which remote atoms
// come from it. Halo owns the routes. route_kernels.h sends any per-atom value either way.
class Route {
 public:
  enum class Direction { to_remotes, to_owners };

  Route(Device& device, Communicator& ranks);

  // Sizes the two lists, owned() and remotes(), which the caller then fills peer by peer.
  void plan(const Shares& shares);
  int* owned() const { return owned_.data(); }
  int* remotes() const { return remotes_.data(); }
  int owned_count() const { return owned_count_; }
  int remote_count() const { return remote_count_; }
  const Shares& shares() const { return shares_; }

  // The remote_use bits of each entry in a route's two lists.
  struct Marks {
    const unsigned* of_owned;
    const unsigned* of_remotes;
  };

  // Keeps the entries of `whole` that have one of these bits. Blocks.
  void select(Stream& stream, const Route& whole, Marks marks, unsigned bits, PairSorter& sorter);

  Transfer& transfer() { return transfer_; }

  template <class Field>
  void post(Stream& stream, Direction direction, const Field& field);
  template <class Field>
  void receive(Stream& stream, Direction direction, const Field& field);

 private:
  Shares shares_;
  int owned_count_ = 0;
  int remote_count_ = 0;
  Buffer<int> owned_, remotes_;  // host indices, which outlast a sort
  PinnedBuffer<int> bounds_;
  Transfer transfer_;
};

}  // namespace tessera
