// What compute group/group needs of the /gpu force styles.
#pragma once

namespace tessera {

// A /gpu kspace style.
class LongRangeGroups {
 public:
  // Whether its compute_group_group() can do without the atoms on the host.
  virtual bool sums_groups_on_device() const { return true; }

 protected:
  ~LongRangeGroups() = default;
};

}  // namespace tessera
