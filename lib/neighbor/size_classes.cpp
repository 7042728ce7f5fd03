#include "lib/neighbor/size_classes.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tessera {
namespace {

// The cost of a listed pair with a large atom over that of a usual one. An estimate.
constexpr double large_pair_cost = 2;
// A split takes more kernels, so it must save this much.
constexpr double most_cost_of_split = 0.6;

std::vector<int> longest_first(const std::vector<double>& cutoffs, int types) {
  std::vector<int> pairs;
  for (int a = 0; a < types; ++a) {
    for (int pair = a * types + a; pair < (a + 1) * types; ++pair) {
      if (cutoffs[pair] > 0) pairs.push_back(pair);
    }
  }
  std::stable_sort(pairs.begin(), pairs.end(),
                   [&](int a, int b) { return cutoffs[a] > cutoffs[b]; });
  return pairs;
}

}  // namespace

// Takes the longest pair that is left, and makes its rarer type large. Costs are counts of pairs,
// but for a common factor. The usual list is searched and sized for all atoms, whatever they keep.
SizeClasses choose_size_classes(const std::vector<double>& cutoffs,
                                const std::vector<double>& atoms, double skin, int dimension) {
  const auto types = static_cast<int>(atoms.size());
  const auto volume = [&](double cutoff) { return std::pow(cutoff + skin, dimension); };
  const double total = std::accumulate(atoms.begin(), atoms.end(), 0.0);
  const std::vector<int> pairs = longest_first(cutoffs, types);
  if (pairs.empty()) return {};

  SizeClasses best;
  double least = most_cost_of_split * total * total * volume(cutoffs[pairs[0]]);
  double large_cost = 0;
  std::vector<std::uint8_t> is_large(types);
  const auto consider = [&](double short_cutoff) {
    const double cost = large_cost + total * total * volume(short_cutoff);
    if (cost >= least) return;
    least = cost;
    best.is_large = is_large;
    best.short_cutoff = short_cutoff;
  };
  for (const int pair : pairs) {
    const int a = pair / types;
    const int b = pair % types;
    if (is_large[a] != 0 || is_large[b] != 0) continue;
    consider(cutoffs[pair]);
    const int large = atoms[a] <= atoms[b] ? a : b;
    for (int other = 0; other < types; ++other) {
      const double cutoff = cutoffs[large * types + other];
      if (is_large[other] != 0 || cutoff == 0) continue;
      large_cost +=
          (other == large ? 1 : 2) * large_pair_cost * atoms[large] * atoms[other] * volume(cutoff);
    }
    is_large[large] = 1;
  }
  consider(0);
  if (best.empty()) return best;

  best.cutoffs = cutoffs;
  for (int type = 0; type < types; ++type) {
    const auto row = cutoffs.begin() + type * types;
    best.longest_cutoffs.push_back(best.is_large[type] != 0 ? *std::max_element(row, row + types)
                                                            : 0);
  }
  return best;
}

}  // namespace tessera
