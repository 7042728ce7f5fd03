#pragma once

#include "lib/analysis/group_interaction.h"
#include "lib/kspace/long_range.h"

namespace tessera {

// The charges of two groups, for the long-range part of compute group/group. It shows each group as
// all atoms with the other charges at zero, so the kernels of the forces can sum it.
class GroupCharges {
 public:
  explicit GroupCharges(System& system)
      : system_(system), charges_(system.device, "analysis"), sums_(system) {}

  // A member has all of its group's bits. Blocks, on all ranks together.
  void select(const AtomStore& store, int first_group, int second_group);

  const AtomStore& store() const { return *store_; }
  bool both_are_charged() const { return moments_[0].squares > 0 && moments_[1].squares > 0; }
  // 1 if the two are the same group, and otherwise 2.
  int distinct_groups() const { return distinct_groups_; }
  AtomStore::View of_group(int index) const;

  // Adds the slab correction to a reciprocal sum, or takes its z force away, as the settings ask.
  GroupInteraction corrected(GroupInteraction interaction, const SumSettings& sum) const;

 private:
  // The sums of q q, q, q z and q z z.
  struct Moments {
    double squares, net, dipole, second;
  };

  System& system_;
  const AtomStore* store_ = nullptr;
  int distinct_groups_ = 0;
  Moments moments_[2]{};
  Buffer<double> charges_;
  AnalysisSums sums_;
};

}  // namespace tessera
