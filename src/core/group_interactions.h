// What compute group/group needs of the /gpu force styles.
#pragma once

#include "lammps.h"
#include "lib/analysis/group_interaction.h"
#include "lib/analysis/group_pairs.h"

namespace tessera {

// A /gpu kspace style.
class LongRangeGroups {
 public:
  // Whether its compute_group_group() can do without the atoms on the host.
  virtual bool sums_groups_on_device() const { return true; }

 protected:
  ~LongRangeGroups() = default;
};

// A /gpu pair style whose pairs depend on densities, and so are summed on the device.
class EmbeddingGroups {
 public:
  // `near` is the last search of the context's neighborhood. All ranks call it, and get the total.
  virtual GroupInteraction interaction(const NeighborView& near, GroupPairs::Groups groups) = 0;

  // While this is set its single() gives nothing, so a hybrid's gives the other sub-styles' part.
  bool left_out_of_single = false;

 protected:
  ~EmbeddingGroups() = default;
};

// Whether compute group/group/gpu does so with the present pair style.
bool finds_group_pairs_on_device(const LAMMPS_NS::LAMMPS& lmp);

}  // namespace tessera
