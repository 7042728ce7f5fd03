#pragma once

#include "lib/pair/potential.h"

namespace tessera {

// What a pair kernel reads for each slot, and adds to for each atom. Null for the system's own.
struct StandIns {
  const RealBuffer<PairAtom>* slots = nullptr;
  const RealBuffer<Vec4>* forces = nullptr;
};

// The kernels that make_pair_kernels() gives can also work on points that stand in for the atoms.
// Lists are still built and pruned by the atoms, so their cutoff must allow for the difference.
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
