#pragma once

#include <vector>

#include "lib/step/force_set.h"
#include "src/core/force_style.h"

namespace tessera {

// The force styles of one LAMMPS instance that have a device term. Each adds and removes itself.
class StyleSet {
 public:
  StyleSet(LAMMPS_NS::LAMMPS* lmp, System& system, ForceSet& forces)
      : lmp_(lmp),
        system_(system),
        forces_(forces),
        large_cutoffs_(system.device, "pair coefficients") {}

  void add(ForceStyle& style);
  void remove(ForceStyle& style);
  const std::vector<ForceStyle*>& all() const { return styles_; }

  // Hands each term its style's settings.
  void update_terms();
  void update_topologies();
  // After a reaction among these atoms, given by rising index.
  void revise_topologies(const std::vector<int>& atoms);
  double longest_cutoff() const;
  // With the user's skin. Call it after update_terms(). May block.
  Ranges ranges();

 private:
  LAMMPS_NS::LAMMPS* lmp_;
  System& system_;
  ForceSet& forces_;
  std::vector<ForceStyle*> styles_;
  std::vector<double> sent_cutoffs_;
  Buffer<double> large_cutoffs_;
};

}  // namespace tessera
