#pragma once

#include <memory>

#include "lib/force/water_sites.h"
#include "lib/neighbor/thinned_tiles.h"
#include "lib/pair/stand_in_kernels.h"

namespace tessera {

// Computes TIP4P pairs in two passes over one list: Coulomb on the charge sites, and van der Waals
// on the atoms. On tiles the second gets a list without the hydrogens, a third as long. PairTerm
// owns it, so that the sites and that list outlast a change of coefficients.
class WaterPairs {
 public:
  WaterPairs(System& system, const WaterModel& model);

  const WaterModel& model() const { return water_.model(); }

  // Joins two results of make_pair_kernels(). `vdw` may be null.
  std::unique_ptr<PairKernels> compose(std::unique_ptr<PairKernels> vdw,
                                       std::unique_ptr<PairKernels> coulomb);

  // These two follow the same calls of the list. `tiles` is null for a per-atom list.
  void reserve(const TileList* tiles);
  void rebuild(Stream& stream, const TileList* tiles, double cutoff);

 private:
  class Kernels;

  StandIns place_charges(Stream& stream) const;
  void share(Stream& stream, const Outputs& outputs) const;

  System& system_;
  WaterSites water_;
  RealBuffer<PairAtom> charges_;
  bool has_vdw_ = false;
  ThinnedTiles without_hydrogens_;
};

}  // namespace tessera
