// Both ends of a route keep the same entries in the same order, by a stable sort on one bit. One
// thread takes one entry or one peer.
#include "lib/atoms/route.h"

#include "lib/runtime/kernel.h"

namespace tessera {
namespace {

// Entries are numbered through the owned list and then the remote list. Kept ones sort first.
struct KeyByMark {
  Route::Marks marks;
  int owned_count;
  unsigned bits;
  std::uint32_t* keys;
  int* entries;

  TESSERA_DEVICE void operator()(int entry) const {
    const unsigned mark =
        entry < owned_count ? marks.of_owned[entry] : marks.of_remotes[entry - owned_count];
    keys[entry] = (mark & bits) != 0 ? 0 : 1;
    entries[entry] = entry;
  }
};

// Replaces each bound by the number of kept entries below it.
struct CountKeptBefore {
  const std::uint32_t* keys;
  const int* entries;
  int count;
  int* bounds;

  TESSERA_DEVICE void operator()(int bound) const {
    bounds[bound] = lower_bound(reinterpret_cast<const std::uint32_t*>(entries),
                                lower_bound(keys, count, 1), bounds[bound]);
  }
};

struct GatherKept {
  const int* entries;
  int first_entry;
  const int* from;
  int* to;

  TESSERA_DEVICE void operator()(int index) const {
    to[index] = from[entries[index] - first_entry];
  }
};

}  // namespace

Route::Route(Device& device, Communicator& ranks)
    : owned_(device, "halo lists"),
      remotes_(device, "halo lists"),
      bounds_(device),
      transfer_(device, ranks, "halo messages") {}

void Route::plan(const Shares& shares) {
  shares_ = shares;
  owned_count_ = remote_count_ = 0;
  for (const Share& share : shares) {
    owned_count_ += share.sent;
    remote_count_ += share.received;
  }
  owned_.reserve(owned_count_);
  remotes_.reserve(remote_count_);
}

void Route::select(Stream& stream, const Route& whole, Marks marks, unsigned bits,
                   PairSorter& sorter) {
  const int entries = whole.owned_count_ + whole.remote_count_;
  if (bits == 0 || entries == 0) return plan({});

  Shares kept = whole.shares_;
  // The length of each peer's part, in the order of the entries.
  std::vector<int*> lengths;
  lengths.reserve(2 * kept.size());
  for (Share& share : kept) lengths.push_back(&share.sent);
  for (Share& share : kept) lengths.push_back(&share.received);
  const auto parts = static_cast<int>(lengths.size());
  bounds_.reserve(parts + 1);
  bounds_[0] = 0;
  for (int k = 0; k < parts; ++k) bounds_[k + 1] = bounds_[k] + *lengths[k];
  sorter.reserve(stream, entries);
  for_each(stream, entries,
           KeyByMark{marks, whole.owned_count_, bits, sorter.keys(), sorter.values()});
  sorter.sort(stream, 1);
  for_each(stream, parts + 1,
           CountKeptBefore{sorter.sorted_keys(), sorter.sorted_values(), entries, bounds_.data()});
  stream.synchronize();

  for (int k = 0; k < parts; ++k) *lengths[k] = bounds_[k + 1] - bounds_[k];
  plan(kept);
  const int* sorted = sorter.sorted_values();
  for_each(stream, owned_count_, GatherKept{sorted, 0, whole.owned(), owned()});
  for_each(stream, remote_count_,
           GatherKept{sorted + owned_count_, whole.owned_count_, whole.remotes(), remotes()});
}

}  // namespace tessera
