#pragma once

#include <array>

#include "lib/ellipsoid/parameters.h"
#include "lib/neighbor/large_pairs.h"

namespace tessera {

// A pair's kind, whose value is its number of spheres. In a mixed pair the ellipsoid is first.
enum class Form { ellipsoids, ellipsoid_sphere, spheres };
inline constexpr int form_count = 3;

// Owns one flat list for each form, with each pair once. A rebuild splits a full per-atom list into
// them, and each step filters them down to the pairs inside their cutoff.
class FormLists {
 public:
  struct View {
    SlotPair* pairs;
    int* count;
    int capacity;  // 0 if the types make no pair of this form
  };

  // The filter is skipped if more than `dense_share` of the listed pairs are expected in range.
  FormLists(System& system, const EllipsoidParameters& parameters, double dense_share = 1);

  // Whether the types can make such a pair. The same on all ranks.
  bool has(Form form) const { return lists_[static_cast<int>(form)].possible; }

  // Blocks.
  void reserve(const AtomList& list);
  void rebuild(Stream& stream, const AtomList& list);
  void append(Stream& stream, const LargePairs& large);
  void filter(Stream& stream) const;

  // The outcome of filter().
  View in_range(Form form) const;

 private:
  struct List {
    explicit List(Device& device)
        : listed(device, "ellipsoid lists"), kept(device, "ellipsoid lists") {}

    bool possible = false;
    double common_cutoff = 0;
    Buffer<SlotPair> listed, kept;
  };

  View listed(int form) const;
  void check_room(Stream& stream) const;
  bool filter_pays(double listed_volume) const;

  System& system_;
  int types_;
  double dense_share_;
  bool filters_ = true;
  double cutoff_ = 0;
  std::array<List, form_count> lists_;
  Buffer<int> counts_;  // of the listed pairs of each form, then of the kept ones
  Buffer<int> is_sphere_;
  Buffer<double> cutoffs_;
};

}  // namespace tessera
