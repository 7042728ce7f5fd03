#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "lib/ranks/communicator.h"
#include "lib/runtime/buffer.h"
#include "lib/runtime/shared_memory.h"

namespace tessera {

// The items that go to one rank, which may be this one, and those that come from it.
struct Share {
  int peer;
  int sent;
  int received;
};

using Shares = std::vector<Share>;

// The same items on their way back.
Shares reversed(Shares shares);

// Moves items between the device memories of ranks, for the halo and the PPPM mesh. It owns the
// send and receive buffers, which are laid out peer after peer. One round is
//
//   outgoing(), a kernel that fills it, post(), anything else, receive(), a kernel that reads it.
//
// A round must be queued behind the previous round's reading kernel. The set of peers may change
// only after all ranks have synchronized with idle devices.
class Transfer {
 public:
  Transfer(Device& device, Communicator& ranks, const std::string& name);

  template <class Item>
  Item* outgoing(const Shares& shares, int values_per_item = 1) {
    static_assert(sizeof(Item) % 4 == 0);
    return reinterpret_cast<Item*>(begin_round(shares, values_per_item * sizeof(Item)));
  }

  // Does not block.
  void post(Stream& stream);
  // Blocks until the work queued before post() is done.
  void wait_for_post();

  // Blocks until the peers have sent. The items are there for whatever `stream` does next.
  template <class Item>
  const Item* receive(Stream& stream) {
    return reinterpret_cast<const Item*>(end_round(stream));
  }

 private:
  struct Span {
    std::size_t offset;
    std::size_t bytes;
  };

  // Where a peer on the same GPU finds its items.
  struct Address {
    SharedHandle memory;
    std::size_t offset;
  };

  struct Leg {
    int peer;
    Path path;
    Span out, in;
    Address mine, theirs;
  };

  std::byte* begin_round(const Shares& shares, std::size_t item_bytes);
  const std::byte* end_round(Stream& stream);
  std::byte* next_exported_half(std::size_t bytes);
  const std::byte* open(int peer, const Address& address);
  void copy_staged(Stream& stream, Span Leg::*span, std::byte* to, const std::byte* from) const;

  Device& device_;
  Communicator& ranks_;
  std::string name_;
  std::vector<Leg> legs_;
  std::byte* outgoing_ = nullptr;
  Buffer<std::byte> private_outgoing_, incoming_;
  PinnedBuffer<std::byte> staged_out_, staged_in_;
  Event packed_;
  bool waited_ = false;
  // Only the last is in use. Outgrown ones stay, since a peer may still have them open.
  std::vector<std::unique_ptr<ExportedMemory>> exported_;
  bool second_half_ = false;
  std::map<int, std::unique_ptr<ImportedMemory>> imported_;
};

}  // namespace tessera
