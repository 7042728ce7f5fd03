#pragma once

#include "lib/pair/potential.h"
#include "lib/runtime/error.h"

namespace tessera {

// The base of kernels that run only on tile lists and keep per-atom values of their own, such as
// generalized Born. They compute all pairs in one call, and ignore Outputs::part.
class TilePasses : public PairKernels, public TileKernels {
 public:
  // PairTerm calls these two whenever it reserves or rebuilds the list.
  virtual void reserve_atoms() = 0;
  virtual void rebuild_atoms(Stream& stream) = 0;
  // Whether the list treats special pairs like any other, even those with no weight.
  virtual bool ignores_specials() const { return false; }
  virtual Track track() const { return Track::main; }

  using TileKernels::compute;
  const TileKernels* on_tiles() const final { return this; }
  void compute(Stream& /*stream*/, const AtomList& /*list*/,
               const SpecialWeights<double>& /*weights*/, const Outputs& /*outputs*/) const final {
    throw Error("this pair style has no kernels for per-atom lists");
  }
};

}  // namespace tessera
