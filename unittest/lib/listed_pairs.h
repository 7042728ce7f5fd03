// Builds a neighbour list on the device, and reads it back as pairs of host atoms.
#pragma once

#include <string>
#include <vector>

#include "lib/ellipsoid/form_lists.h"
#include "unittest/lib/all_pairs.h"

namespace tessera::test {

struct ListedPair {
  Pair pair;
  PairKind kind;
};

struct Listing {
  // From both sides, so a tile list's entry is here twice. Pairs masked as excluded are left out.
  std::vector<ListedPair> pairs;
  int builds = 0;  // more than one after an overflow
};

Listing list_in_tiles(const Scene& scene, Shell shell);
Listing list_by_atom(const Scene& scene, int lanes);
// Unpacks a host list of all pairs within `host_reach`.
Listing list_unpacked(const Scene& scene, int lanes, double host_reach);
// What the cutoff filter keeps of each form. Each entry is here once.
std::array<Listing, form_count> list_by_form(const Scene& scene,
                                             const EllipsoidParameters& parameters,
                                             Precision precision, int lanes);

// Describes the first pair that is missing, listed twice, excluded, of the wrong kind, or further
// apart than `longest`. Empty if there is none.
std::string first_fault(const Scene& scene, Listing listing, double longest);

}  // namespace tessera::test
