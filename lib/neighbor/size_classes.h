#pragma once

#include <cstdint>
#include <vector>

namespace tessera {

// A pair style's atom types, split into small and large ones. The usual list holds the pairs of
// small atoms, out to the longest cutoff among them. LargePairs holds each other pair to its own.
struct SizeClasses {
  std::vector<std::uint8_t> is_large;  // by type; all is empty if no type is large
  double short_cutoff = 0;
  std::vector<double> longest_cutoffs;  // of each large type, and 0 for a small one
  std::vector<double> cutoffs;          // types x types

  bool empty() const { return is_large.empty(); }
  bool operator==(const SizeClasses& b) const {
    return is_large == b.is_large && cutoffs == b.cutoffs;
  }
};

// The split with the least cost, given the number of atoms of each type.
SizeClasses choose_size_classes(const std::vector<double>& cutoffs,
                                const std::vector<double>& atoms, double skin, int dimension);

}  // namespace tessera
