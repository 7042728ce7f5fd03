#pragma once

#include "lib/pair/potential.h"

namespace tessera {

// Replacements for a pair kernel's coordinates and forces. Null means the system's own array.
struct StandIns {
  const RealBuffer<PairAtom>* slots = nullptr;
  const RealBuffer<Vec4>* forces = nullptr;
};

// Runs the result of make_pair_kernels() on points other than the atoms, such as TIP4P's charge
// sites. The list is still that of the atoms, so its cutoff must allow for the offset.
class StandInKernels {
 public:
  virtual void compute(Stream& stream, const TileList::View& list, int pieces, StandIns stand_ins,
                       const SpecialWeights<double>& weights, const Outputs& outputs) const = 0;
  virtual void compute(Stream& stream, const AtomList& list, StandIns stand_ins,
                       const SpecialWeights<double>& weights, const Outputs& outputs) const = 0;

 protected:
  ~StandInKernels() = default;
};

}  // namespace tessera
