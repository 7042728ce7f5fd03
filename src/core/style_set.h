#pragma once

#include <vector>

#include "lib/step/force_set.h"
#include "src/core/force_style.h"

namespace tessera {

// The force styles of one LAMMPS instance that have a device term. Each adds and removes itself.
class StyleSet {
 public:
  StyleSet(LAMMPS_NS::LAMMPS* lmp, ForceSet& forces) : lmp_(lmp), forces_(forces) {}

  void add(ForceStyle& style);
  void remove(ForceStyle& style);
  const std::vector<ForceStyle*>& all() const { return styles_; }

  // Hands each term its style's settings.
  void update_terms();
  void update_topologies();
  // After a reaction among these atoms, given by rising index.
  void revise_topologies(const std::vector<int>& atoms);
  // With the user's skin.
  Ranges ranges() const;

 private:
  LAMMPS_NS::LAMMPS* lmp_;
  ForceSet& forces_;
  std::vector<ForceStyle*> styles_;
};

}  // namespace tessera
